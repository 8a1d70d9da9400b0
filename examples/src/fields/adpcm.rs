//! Audio: adaptive differential coding, at four bits a sample.

use hls_runtime::hls;

const SAMPLES: usize = 64;

/// Each step is a tenth larger than the one before.
const STEPS: [u16; 89] = {
    let mut steps = [0; 89];
    let (mut i, mut step) = (0, 7.0);
    while i < steps.len() {
        steps[i] = (step + 0.5) as u16;
        step *= 1.1;
        i += 1;
    }
    steps
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Predictor {
    pub sample: i16,
    pub index: u8,
}

impl Predictor {
    fn step(&self) -> i32 {
        let step = STEPS.get(usize::from(self.index)).or(STEPS.last());
        step.copied().unwrap_or_default().into()
    }

    fn decode(&mut self, code: u8) -> i16 {
        let magnitude = i32::from(code & 7);
        let change = ((2 * magnitude + 1) * self.step()) >> 3;
        let sample = i32::from(self.sample) + if code & 8 == 0 { change } else { -change };
        self.sample = sample.clamp(i16::MIN as _, i16::MAX as _) as i16;
        let adjustment = match code & 7 {
            0..4 => -1,
            large => 2 * (large as i8 - 3),
        };
        self.index = self
            .index
            .saturating_add_signed(adjustment)
            .min(STEPS.len() as u8 - 1);
        self.sample
    }

    fn encode(&mut self, sample: i16) -> u8 {
        let error = i32::from(sample) - i32::from(self.sample);
        let (mut code, mut left) = (u8::from(error.is_negative()), error.abs());
        for threshold in core::iter::successors(Some(self.step()), |step| Some(step >> 1)).take(3) {
            let fits = left >= threshold;
            left -= if fits { threshold } else { 0 };
            code = code << 1 | fits as u8;
        }
        self.decode(code);
        code
    }
}

#[hls]
pub fn adpcm(samples: &[i16; SAMPLES], predictor: &mut Predictor, codes: &mut [u8; SAMPLES / 2]) {
    for (pair, byte) in samples.as_chunks().0.iter().zip(codes) {
        let &[first, second] = pair;
        *byte = predictor.encode(first) | predictor.encode(second) << 4;
    }
}

#[test]
fn the_decoder_follows_a_ramp() {
    let samples = core::array::from_fn(|i| 40 * i as i16);
    let (mut encoder, mut decoder, mut codes) =
        (Predictor::default(), Predictor::default(), [0; 32]);
    adpcm_hw::simulate(&samples, &mut encoder, &mut codes);
    for byte in codes {
        decoder.decode(byte & 15);
        decoder.decode(byte >> 4);
    }
    assert_eq!(decoder, encoder);
    assert!(decoder.sample.abs_diff(samples[63]) < 10);
}
