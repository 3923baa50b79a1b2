//! Decodes the frames that `page/delta.js` codes as runs of changed pixels.

/// The bytes are not runs inside the frame, in rising order.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the page sent a damaged frame")]
pub(crate) struct DamagedFrame;

/// Writes each run into `rgb`, which holds the frame before. With `bottom_up`, runs count rows from the last.
pub(crate) fn apply_delta(mut runs: &[u8], bottom_up: bool, width: usize, rgb: &mut [u8]) -> Result<(), DamagedFrame> {
    let row_bytes = 3 * width;
    let mut at = 0;
    while !runs.is_empty() {
        let (start, length) = (take_byte_count(&mut runs)?, take_byte_count(&mut runs)?);
        let mut pixels = runs.split_off(..length).ok_or(DamagedFrame)?;
        if start < at || start.saturating_add(length) > rgb.len() {
            return Err(DamagedFrame);
        }
        at = start;
        while !pixels.is_empty() {
            let (row, column) = (at / row_bytes, at % row_bytes);
            let target = if bottom_up { rgb.len() - (row + 1) * row_bytes + column } else { at };
            let in_row;
            (in_row, pixels) = pixels.split_at(pixels.len().min(row_bytes - column));
            rgb[target..][..in_row.len()].copy_from_slice(in_row);
            at += in_row.len();
        }
    }
    Ok(())
}

/// Reads a number of pixels.
fn take_byte_count(runs: &mut &[u8]) -> Result<usize, DamagedFrame> {
    let (word, rest) = runs.split_first_chunk().ok_or(DamagedFrame)?;
    *runs = rest;
    Ok((u32::from_le_bytes(*word) as usize).saturating_mul(3))
}
