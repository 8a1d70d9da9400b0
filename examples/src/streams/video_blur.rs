//! A 3×3 Gaussian blur with two line buffers. A packet is a frame, row by row.

use hls_runtime::hls;
use hls_runtime::stream::{Input, Output};

pub const WIDTH: usize = 640;

const WEIGHTS: [[u16; 3]; 3] = [[1, 2, 1], [2, 4, 2], [1, 2, 1]];

/// Each pixel that comes in is the lower right corner of a window. The result is 0 until that
/// window lies within the frame.
#[hls]
pub fn video_blur(rx: &mut Input<u8>, tx: &mut Output<u8>) {
    let (mut two_above, mut above) = ([0; WIDTH], [0; WIDTH]);
    let mut window = [[0u8; 3]; 3];
    let (mut x, mut rows) = (0, 0u8);
    while let Some(pixel) = rx.next() {
        let column = [two_above[x], above[x], pixel];
        (two_above[x], above[x]) = (column[1], column[2]);
        window = [window[1], window[2], column];
        let mut sum = 0;
        for (pixels, weights) in window.iter().zip(WEIGHTS) {
            for (&pixel, weight) in pixels.iter().zip(weights) {
                sum += u16::from(pixel) * weight;
            }
        }
        let inside = x >= 2 && rows == 2;
        tx.send(if inside { (sum / 16) as u8 } else { 0 }, rx.has_ended());
        x += 1;
        if x == WIDTH {
            (x, rows) = (0, (rows + 1).min(2));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blur(rows: usize) -> (Vec<u8>, u64) {
        let spot = |index| if index == 2 * WIDTH + 10 { 160 } else { 0 };
        let mut tx = Output::default();
        let run = video_blur_hw::simulate(&mut (0..rows * WIDTH).map(spot).collect(), &mut tx);
        (tx.beats().iter().map(|beat| beat.0).collect(), run.cycles)
    }

    #[test]
    fn spreads_a_spot_at_a_pixel_a_cycle() {
        let (frame, cycles) = blur(5);
        for (row, weights) in frame.chunks(WIDTH).skip(2).zip(WEIGHTS) {
            assert_eq!(row[10..13], weights.map(|weight| 10 * weight as u8));
        }
        assert_eq!(
            frame.iter().map(|&pixel| u32::from(pixel)).sum::<u32>(),
            160
        );
        assert_eq!(blur(6).1 - cycles, WIDTH as u64);
    }
}
