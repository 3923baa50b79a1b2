use std::fmt;
use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader, Limits, RgbImage};

use super::error::{Error, Result};
use super::limits::MAX_SIDE;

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

    /// A frame from height × width bytes of gray, or three times as many of RGB, top row first.
    pub fn from_pixels(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self> {
        let area = width as usize * height as usize;
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side))
            || ![area, 3 * area].contains(&pixels.len())
        {
            return Err(Error::Invalid(format!(
                "{} bytes are not a {width}×{height} frame of 1 or 3 channels, with sides from 1 to {MAX_SIDE}",
                pixels.len()
            )));
        }
        Ok(Self::new(width, height, pixels.into()))
    }

    /// A frame from a PNG file. Any alpha is dropped.
    pub fn from_png(png: &[u8]) -> Result<Self> {
        let mut limits = Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
        let mut reader = ImageReader::with_format(Cursor::new(png), ImageFormat::Png);
        reader.limits(limits);
        let image = reader.decode().map_err(|error| Error::Invalid(format!("it is not a usable PNG ({error})")))?;
        let (width, height) = (image.width(), image.height());
        let pixels =
            if image.color().has_color() { image.into_rgb8().into_raw() } else { image.into_luma8().into_raw() };
        Self::from_pixels(width, height, pixels)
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
