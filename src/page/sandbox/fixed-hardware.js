// Hides the APIs whose answers differ between machines or moments, and those that would run outside the clock.

import { replaceAccessor, replaceMethod } from "../support/replace-builtins.js";

const FIXED_NAVIGATOR = {
  hardwareConcurrency: 4,
  deviceMemory: 8,
  onLine: true,
  language: "en-US",
  languages: Object.freeze(["en-US"]),
};
/** Other browsers lack these APIs too, so pages check before using them. */
const REMOVED = {
  realm: `AbsoluteOrientationSensor Accelerometer AudioDecoder AudioEncoder BarcodeDetector CaptureController CropTarget
    EyeDropper FileSystemObserver GravitySensor Gyroscope IdentityCredential IdentityProvider IdleDetector ImageCapture
    ImageDecoder LanguageDetector LanguageModel LinearAccelerationSensor PaymentRequest PresentationRequest
    PressureObserver Profiler PublicKeyCredential RTCPeerConnection RelativeOrientationSensor ReportingObserver
    RestrictionTarget SharedWorker SpeechRecognition Summarizer Translator VideoDecoder VideoEncoder WebSocketStream
    WebTransport crashReport documentPictureInPicture fetchLater getScreenDetails launchQueue queryLocalFonts
    requestResize showDirectoryPicker showOpenFilePicker showSaveFilePicker speechSynthesis webkitRTCPeerConnection
    webkitRequestFileSystem webkitResolveLocalFileSystemURL webkitSpeechRecognition`,
  navigator: `bluetooth canShare clearAppBadge clearOriginJoinedAdInterestGroups connection cpuPerformance
    createAuctionNonce deprecatedReplaceInURN deprecatedURNToURL devicePosture getBattery getInstalledRelatedApps
    getInterestGroupAdAuctionData getUserMedia gpu hid ink joinAdInterestGroup keyboard leaveAdInterestGroup locks login
    managed presentation runAdAuction scheduling serial serviceWorker setAppBadge share storageBuckets usb
    virtualKeyboard webkitGetUserMedia webkitPersistentStorage webkitTemporaryStorage windowControlsOverlay xr`,
};
const REMOVED_MEMBERS = {
  DataTransferItem: "getAsFileSystemHandle",
  Document: "browsingTopics hasPrivateToken hasRedemptionRecord startViewTransition",
  Element: "startViewTransition",
  HTMLMediaElement: "remote",
  HTMLVideoElement: "requestVideoFrameCallback",
  Performance: "measureUserAgentSpecificMemory memory",
  WebGL2RenderingContext: "makeXRCompatible",
  WebGLRenderingContext: "makeXRCompatible",
};

/**
 * @param {any} realm a window or a worker
 */
export function installFixedHardware(realm) {
  const navigator = Object.getPrototypeOf(realm.navigator);
  for (const [name, value] of Object.entries(FIXED_NAVIGATOR))
    replaceAccessor(navigator, name, () => ({ get: () => value }));
  /** @type {(owner: any, names: string) => void} */
  const remove = (owner, names) => {
    for (const name of names.replaceAll("\n", "").split(" ")) delete owner?.[name];
  };
  remove(realm, REMOVED.realm);
  remove(navigator, REMOVED.navigator);
  for (const [name, members] of Object.entries(REMOVED_MEMBERS)) remove(realm[name]?.prototype, members);
  for (const name of ["DeviceMotionEvent", "DeviceOrientationEvent"]) remove(realm[name], "requestPermission");
  // Garbage collection is unpredictable, and the standard allows these callbacks never to run.
  replaceMethod(realm.FinalizationRegistry.prototype, "register", () => () => {});
}
