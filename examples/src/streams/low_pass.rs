//! An 8-tap FIR filter with Q15 taps. With `TLAST` tied low it filters an endless signal.

use hls_runtime::hls;
use hls_runtime::stream::{Input, Output};

const TAPS: [i16; 8] = [287, 1571, 5375, 9151, 9151, 5375, 1571, 287];

#[hls]
pub fn low_pass(rx: &mut Input<i16>, tx: &mut Output<i16>) {
    let mut window = [0; TAPS.len()];
    while let Some(sample) = rx.next() {
        for i in (1..window.len()).rev() {
            window[i] = window[i - 1];
        }
        window[0] = sample;
        let products = window.iter().zip(TAPS);
        let sum: i32 = products.map(|(&x, h)| i32::from(x) * i32::from(h)).sum();
        tx.send((sum >> 15) as i16, rx.has_ended());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_impulse_gives_the_taps_at_a_beat_a_cycle() {
        let mut rx = (0..200)
            .map(|i| if i == 0 { i16::MIN } else { 0 })
            .collect();
        let mut tx = Output::default();
        let run = low_pass_hw::simulate(&mut rx, &mut tx);
        let expected = (0..200).map(|i| (TAPS.get(i).map_or(0, |tap| -tap), i == 199));
        assert_eq!(tx.beats(), expected.collect::<Vec<_>>());
        assert!(run.cycles <= 212, "{}", run.cycles);
    }
}
