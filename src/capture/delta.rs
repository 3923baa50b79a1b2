//! Decodes the frames that `page/capture/delta.js` codes as runs of changed pixels.

/// The bytes are not runs inside the frame, in rising order, with their checksum.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the page sent a damaged frame")]
pub(crate) struct DamagedFrame;

/// Writes each run into `rgb`, which holds the frame before. With `bottom_up`, runs count rows from the last.
pub(crate) fn apply_delta(coded: &[u8], bottom_up: bool, width: usize, rgb: &mut [u8]) -> Result<(), DamagedFrame> {
    let (mut runs, sum) = coded.split_last_chunk().ok_or(DamagedFrame)?;
    if checksum(runs) != u32::from_le_bytes(*sum) {
        return Err(DamagedFrame);
    }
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

fn checksum(runs: &[u8]) -> u32 {
    let (words, rest) = runs.as_chunks();
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    words.iter().chain([&last]).map(|word| u32::from_le_bytes(*word)).fold(!(runs.len() as u32), u32::wrapping_add)
}

/// Reads a number of pixels.
fn take_byte_count(runs: &mut &[u8]) -> Result<usize, DamagedFrame> {
    let (word, rest) = runs.split_first_chunk().ok_or(DamagedFrame)?;
    *runs = rest;
    Ok((u32::from_le_bytes(*word) as usize).saturating_mul(3))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    use super::*;

    const WIDTH: usize = 7;
    const PIXELS: u32 = 70;

    /// Each run is its start, its stated length, and how many pixels really follow.
    fn code(runs: &[(u32, u32, usize)]) -> Vec<u8> {
        let run = |&(start, length, pixels): &(u32, u32, usize)| {
            [&start.to_le_bytes()[..], &length.to_le_bytes(), &vec![9; 3 * pixels]].concat()
        };
        let runs: Vec<u8> = runs.iter().flat_map(run).collect();
        [&runs[..], &checksum(&runs).to_le_bytes()].concat()
    }

    fn decode(coded: &[u8], bottom_up: bool) -> Result<(), DamagedFrame> {
        apply_delta(coded, bottom_up, WIDTH, &mut [0; 3 * PIXELS as usize])
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default() })]

        #[test]
        fn a_changed_byte_or_a_cut_is_an_error(lengths in vec(1..10_u32, 0..7), at: Index, change in 1..=255_u8, bottom_up: bool) {
            let runs: Vec<_> = (0..).step_by(10).zip(lengths).map(|(start, length)| (start, length, length as usize)).collect();
            let mut coded = code(&runs);
            prop_assert_eq!(decode(&coded, bottom_up), Ok(()));
            let at = at.index(coded.len());
            prop_assert_eq!(decode(&coded[..at], bottom_up), Err(DamagedFrame));
            coded[at] ^= change;
            prop_assert_eq!(decode(&coded, bottom_up), Err(DamagedFrame));
        }

        #[test]
        fn a_true_checksum_does_not_let_runs_leave_the_frame_or_overlap(
            runs in vec((prop_oneof![0..80_u32, any::<u32>()], 0..30_u32), 1..4),
            bottom_up: bool,
        ) {
            let ends: Vec<u64> = runs.iter().map(|&(start, length)| u64::from(start) + u64::from(length)).collect();
            let in_order = runs[1..].iter().zip(&ends).all(|(&(start, _), &end)| u64::from(start) >= end);
            let coded = code(&runs.iter().map(|&(start, length)| (start, length, length as usize)).collect::<Vec<_>>());
            prop_assert_eq!(decode(&coded, bottom_up).is_ok(), in_order && ends.iter().all(|&end| end <= PIXELS.into()));
        }
    }

    #[test]
    fn a_run_longer_than_its_bytes_is_an_error() {
        assert_eq!(decode(&code(&[(0, 5, 4)]), false), Err(DamagedFrame));
        assert_eq!(decode(&code(&[(0, u32::MAX, 4)]), false), Err(DamagedFrame));
    }
}
