//! Chrome's command line, and the reason for each part.

use std::ffi::OsString;

/// How to start a browser.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Launch {
    /// Whether the system's driver draws WebGL.
    pub gpu: bool,
    /// Whether to go without Chrome's sandbox. Root always does, since Chrome refuses it the sandbox.
    pub no_sandbox: bool,
    /// Variables to set in the browser's environment or, with `None`, to remove.
    pub environment: Vec<(&'static str, Option<OsString>)>,
}

const SWITCHES: &[&str] = &[
    // No port is opened, and Chrome exits when its owner's end of the pipe closes.
    "--headless",
    "--remote-debugging-pipe",
    "--no-startup-window",
    // Nothing but the game uses the network, and WebRTC cannot go around the proxy.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--disable-extensions",
    "--no-first-run",
    // The headless shell reads the first of these two, and full Chrome the second.
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    // The desktop's keyring would ask for a password.
    "--password-store=basic",
    "--use-mock-keychain",
    // Frames happen when we ask, and are complete.
    "--enable-begin-frame-control",
    "--run-all-compositor-stages-before-draw",
    "--disable-new-content-rendering-timeout",
    "--disable-checker-imaging",
    "--disable-threaded-animation",
    "--disable-smooth-scrolling",
    "--allow-pre-commit-input",
    // Pixels do not depend on the machine, or on which earlier frames were drawn.
    "--disable-gpu-compositing",
    "--disable-accelerated-2d-canvas",
    "--disable-partial-raster",
    "--disable-lcd-text",
    "--font-render-hinting=none",
    "--force-color-profile=srgb",
    "--force-device-scale-factor=1",
    "--hide-scrollbars",
    "--lang=en-US",
    // GIFs and lazy images would follow real frames; the pointer settings describe a mouse.
    "--blink-settings=imageAnimationPolicy=2,lazyLoadEnabled=false,\
     primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    // No tab is ever in the background.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-hang-monitor",
    "--mute-audio",
    // Containers often have a /dev/shm of 64 MB, and the temporary folder was no slower.
    "--disable-dev-shm-usage",
    // Frames of another origin stay in the page's process, where our script reaches them.
    "--disable-site-isolation-trials",
    // The tabs of one browser context share a renderer, and must not evict each other's WebGL contexts.
    "--process-per-site",
    "--max-active-webgl-contexts=256",
    // A page that hoards objects crashes alone, before it can exhaust the machine.
    "--js-flags=--max-old-space-size=1024",
    // A crash in drawing must end the browser. Chrome would replace a GPU process unannounced, and WebGL frames would
    // be wrong from then on. That process has no sandbox with SwiftShader anyway.
    "--in-process-gpu",
    // Fewer hops between processes. Mojo's `eventfd` channels would crash, and ANGLE on Vulkan would hang. Other raster,
    // tile, V8 and scheduling settings gain at most 5%, or change pixels.
    "--enable-features=NetworkServiceInProcess2",
];

const SOFTWARE_WEBGL: &[&str] = &[
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    // Otherwise each step that draws on a 2D canvas also waits for the GPU thread, in case that has fallen behind.
    "--disable-gpu",
];

const GPU_WEBGL: &[&str] = &[
    "--enable-gpu",
    "--ignore-gpu-blocklist",
    // Neither needs a display.
    if cfg!(target_os = "macos") { "--use-angle=metal" } else { "--use-angle=gl-egl" },
];

const DISABLED_FEATURES: &[&str] = &[
    // Waits for a frame after each key event, which limits us to 19 steps a second.
    "DeferRendererTasksAfterInput",
    // A script that has arrived must run at once, or an idle network would not mean a loaded page.
    "ScriptStreaming",
    "ConsumeCodeCacheOffThread",
    "BackgroundResourceFetch",
    // One thread fewer for each message on the page's socket to pass through.
    "NetworkServiceDedicatedThread",
    // A spare renderer belongs to one browser context, and each episode has a new one.
    "SpareRendererForSitePerProcess",
    "BackForwardCache",
    "PaintHolding",
];

/// The flags for a browser whose profile is the folder `profile`. With `gpu`, the system's driver draws WebGL.
pub fn flags(profile: &str, sandbox: bool, gpu: bool) -> Vec<String> {
    let webgl = if gpu { GPU_WEBGL } else { SOFTWARE_WEBGL };
    let mut flags: Vec<String> = SWITCHES.iter().chain(webgl).map(|&switch| switch.to_owned()).collect();
    flags.push(format!("--disable-features={}", DISABLED_FEATURES.join(",")));
    flags.push(format!("--user-data-dir={profile}"));
    if !sandbox {
        flags.push("--no-sandbox".into());
    }
    flags
}

impl Launch {
    pub(crate) fn flags(&self, profile: &str) -> Vec<String> {
        let sandbox = !self.no_sandbox && !rustix::process::geteuid().is_root();
        flags(profile, sandbox, self.gpu)
    }
}
