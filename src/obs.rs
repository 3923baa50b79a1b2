use std::fmt;
use std::sync::{Arc, OnceLock};

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, RgbImage};

/// One frame. It never changes, and cloning it is cheap.
#[derive(Clone)]
pub struct Obs {
    width: u32,
    height: u32,
    channels: usize,
    pixels: Arc<Vec<u8>>,
    gray_as_rgb: OnceLock<Arc<[u8]>>,
}

impl Obs {
    pub(crate) fn new(width: u32, height: u32, pixels: Arc<Vec<u8>>) -> Self {
        let channels = pixels.len() / (width as usize * height as usize);
        Self { width, height, channels, pixels, gray_as_rgb: OnceLock::new() }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// 3, or 1 with `Options::grayscale`.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Height × width × channels bytes, top row first.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// Height × width × 3 bytes, top row first. A gray frame repeats each value.
    pub fn rgb(&self) -> &[u8] {
        match self.channels {
            3 => &self.pixels,
            _ => self.gray_as_rgb.get_or_init(|| self.pixels.iter().flat_map(|&gray| [gray; 3]).collect()),
        }
    }

    /// The frame as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        let color = if self.channels == 3 { ExtendedColorType::Rgb8 } else { ExtendedColorType::L8 };
        let mut png = Vec::new();
        PngEncoder::new(&mut png).write_image(&self.pixels, self.width, self.height, color).expect("the size matches");
        png
    }

    /// The frame as an image of the `image` crate.
    pub fn image(&self) -> RgbImage {
        RgbImage::from_raw(self.width, self.height, self.rgb().to_vec()).expect("the size matches")
    }
}

impl PartialEq for Obs {
    fn eq(&self, other: &Self) -> bool {
        (self.width, self.height, &self.pixels) == (other.width, other.height, &other.pixels)
    }
}

impl Eq for Obs {}

impl fmt::Debug for Obs {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Obs({}×{}×{})", self.width, self.height, self.channels)
    }
}
