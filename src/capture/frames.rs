//! Turns what the browser sends into observations. Every capture path ends in the same scaler.

use std::io::Cursor;
use std::sync::Arc;

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::{ColorType, ImageDecoder, ImageError, ImageReader};

use super::delta::apply_delta;
use crate::model::{EnvSpec, Fault, Obs, Options};

const CHECKSUM_BYTES: usize = 4;

pub(crate) struct FrameDecoder {
    viewport: (u32, u32),
    /// The size of delta-coded frames.
    drawn: (u32, u32),
    size: (u32, u32),
    grayscale: bool,
    /// The last delta-coded frame. It is copied only if an `Obs` still shares it.
    canvas: Arc<Vec<u8>>,
    /// The last decoded image. Reusing it saves faulting in fresh pages at every step.
    image: Arc<Vec<u8>>,
    /// What the last delta-coded frame became, if that is not `canvas` itself.
    scaled: Option<Obs>,
    resizer: Resizer,
}

impl FrameDecoder {
    pub(crate) fn new(spec: &EnvSpec, options: &Options, draw_size: Option<(u32, u32)>) -> Self {
        let viewport = (spec.width, spec.height);
        let size = options.size.unwrap_or(viewport);
        Self {
            viewport,
            drawn: draw_size.unwrap_or(viewport),
            size,
            grayscale: options.grayscale,
            canvas: Arc::default(),
            image: Arc::default(),
            scaled: None,
            resizer: Resizer::new(),
        }
    }

    pub(crate) fn decode_delta(&mut self, runs: &[u8], bottom_up: bool) -> Result<Obs, Fault> {
        let canvas = Arc::make_mut(&mut self.canvas);
        canvas.resize(area(self.drawn) * 3, 0);
        apply_delta(runs, bottom_up, self.drawn.0 as usize, canvas).map_err(Fault::protocol)?;
        let unchanged = self.scaled.take().filter(|_| runs.len() == CHECKSUM_BYTES);
        let obs = unchanged.unwrap_or_else(|| self.finish(Arc::clone(&self.canvas), self.drawn));
        self.scaled = (self.size != self.drawn).then(|| obs.clone());
        Ok(obs)
    }

    /// A PNG or a JPEG of the whole viewport.
    pub(crate) fn decode_image(&mut self, encoded: &[u8]) -> Result<Obs, Fault> {
        let damaged = |error: ImageError| Fault::protocol(format!("cannot decode a frame: {error}"));
        let reader = ImageReader::new(Cursor::new(encoded)).with_guessed_format().map_err(Fault::protocol)?;
        let decoder = reader.into_decoder().map_err(damaged)?;
        let (size, color) = (decoder.dimensions(), decoder.color_type());
        if size != self.viewport || !matches!(color, ColorType::Rgb8 | ColorType::Rgba8) {
            return Err(Fault::protocol(format!("a frame is {size:?} {color:?}, not {:?} RGB", self.viewport)));
        }
        let image = Arc::make_mut(&mut self.image);
        image.resize(decoder.total_bytes() as usize, 0);
        decoder.read_image(image).map_err(damaged)?;
        if color == ColorType::Rgba8 {
            (0..area(size)).for_each(|pixel| image.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel));
            image.truncate(3 * area(size));
        }
        Ok(self.finish(Arc::clone(&self.image), size))
    }

    fn finish(&mut self, mut pixels: Arc<Vec<u8>>, from: (u32, u32)) -> Obs {
        if self.size != from {
            pixels = Arc::new(self.scale(&pixels, from));
        }
        if self.grayscale {
            pixels = Arc::new(pixels.as_chunks().0.iter().map(luma).collect());
        }
        Obs::new(self.size.0, self.size.1, pixels)
    }

    fn scale(&mut self, rgb: &[u8], (width, height): (u32, u32)) -> Vec<u8> {
        let source = ImageRef::new(width, height, rgb, PixelType::U8x3).expect("the size matches");
        let mut scaled = Image::new(self.size.0, self.size.1, PixelType::U8x3);
        // Every source pixel counts towards some output pixel, so no thin line can fall between samples.
        let by_area = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Box));
        self.resizer.resize(&source, &mut scaled, &by_area).expect("the pixel types match");
        scaled.into_vec()
    }
}

fn area((width, height): (u32, u32)) -> usize {
    width as usize * height as usize
}

/// BT.601, as Atari's and OpenCV's grayscale are.
fn luma(&[red, green, blue]: &[u8; 3]) -> u8 {
    ((299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) + 500) / 1000) as u8
}
