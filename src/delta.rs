//! Decodes the frames that `page/delta.js` codes as runs of changed pixels.

/// The bytes are not runs inside the frame, in rising order.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the page sent a damaged frame")]
pub(crate) struct DamagedFrame;

/// Writes each run into `rgb`, which holds the frame before.
pub(crate) fn apply_delta(runs: &[u8], rgb: &mut [u8]) -> Result<(), DamagedFrame> {
    let (mut words, []) = runs.as_chunks::<4>() else { return Err(DamagedFrame) };
    let (frame, _) = rgb.as_chunks_mut::<3>();
    let mut end = 0;
    while let [start, length, rest @ ..] = words {
        let [start, length] = [start, length].map(|word| u32::from_le_bytes(*word) as usize);
        let (pixels, rest) = rest.split_at_checked(length).filter(|_| start >= end).ok_or(DamagedFrame)?;
        end = start.saturating_add(length);
        for (old, &[red, green, blue, _]) in frame.get_mut(start..end).ok_or(DamagedFrame)?.iter_mut().zip(pixels) {
            *old = [red, green, blue];
        }
        words = rest;
    }
    if words.is_empty() { Ok(()) } else { Err(DamagedFrame) }
}
