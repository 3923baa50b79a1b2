// Saves the pixels and settings of the page's 2D canvases. A clip, and the stack of `save`, cannot be read.

/** @import { CanvasContexts } from "../capture/contexts.js" */
/** @import { Restore } from "../clock/clock.js" */

const SETTINGS = `direction fillStyle filter font fontKerning globalAlpha globalCompositeOperation imageSmoothingEnabled
  imageSmoothingQuality letterSpacing lineCap lineDashOffset lineJoin lineWidth miterLimit shadowBlur shadowColor
  shadowOffsetX shadowOffsetY strokeStyle textAlign textBaseline textRendering wordSpacing`.split(/\s+/);
const NativeOffscreenCanvas = OffscreenCanvas;

/**
 * @param {CanvasContexts} contexts
 * @returns {Restore[]}
 */
export function saveCanvases(contexts) {
  return Array.from(document.getElementsByTagName("canvas")).flatMap((canvas) => {
    const { kind, context } = contexts.of(canvas) ?? {};
    const { width, height } = canvas;
    if (kind !== "2d" || width * height === 0) return [];
    const restore = contexts.small.unscaled(() => saveContext(context));
    return () => {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      contexts.small.unscaled(restore);
    };
  });
}

/** @param {any} context */
function saveContext(context) {
  const copy = new NativeOffscreenCanvas(context.canvas.width, context.canvas.height);
  copy.getContext("2d", { willReadFrequently: true })?.drawImage(context.canvas, 0, 0);
  const [transform, dashes] = [context.getTransform(), context.getLineDash()];
  const settings = SETTINGS.map((name) => [name, context[name]]);
  return () => {
    context.reset();
    context.drawImage(copy, 0, 0);
    context.setTransform(transform);
    context.setLineDash(dashes);
    for (const [name, value] of settings) if (context[name] !== value) context[name] = value;
  };
}
