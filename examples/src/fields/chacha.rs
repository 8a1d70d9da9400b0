//! Cryptography: one block of the ChaCha20 key stream.

use hls_runtime::hls;

const SIGMA: &[u8; 16] = b"expand 32-byte k";
const DOUBLE_ROUNDS: usize = 10;

#[derive(Clone)]
struct State([u32; 16]);

macro_rules! quarter_rounds {
    ($state:ident: $([$($lane:literal),+])+) => {
        $($state.quarter_round($($lane),+);)+
    };
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> + '_ {
    bytes
        .chunks_exact(4)
        .map(|word| u32::from_le_bytes(word.try_into().unwrap()))
}

impl State {
    fn new(key: &[u8; 32], counter: u32, nonce: [u32; 3]) -> Self {
        let mut state = [0; 16];
        let (constants, rest) = state.split_at_mut(4);
        for (slot, word) in constants.iter_mut().zip(words(SIGMA)) {
            *slot = word;
        }
        rest.iter_mut()
            .zip(words(key))
            .for_each(|(slot, word)| *slot = word);
        state[12] = counter;
        state[13..].copy_from_slice(&nonce);
        Self(state)
    }

    fn quarter_round(&mut self, a: usize, b: usize, c: usize, d: usize) {
        let x = &mut self.0;
        for (first, second) in [(16, 12), (8, 7)] {
            x[a] = x[a].wrapping_add(x[b]);
            x[d] = (x[d] ^ x[a]).rotate_left(first);
            x[c] = x[c].wrapping_add(x[d]);
            x[b] = (x[b] ^ x[c]).rotate_left(second);
        }
    }
}

#[hls]
pub fn chacha(key: &[u8; 32], counter: u32, nonce: [u32; 3], block: &mut [u32; 16]) {
    let start = State::new(key, counter, nonce);
    let mut state = start.clone();
    for _ in 0..DOUBLE_ROUNDS {
        quarter_rounds!(state: [0, 4, 8, 12] [1, 5, 9, 13] [2, 6, 10, 14] [3, 7, 11, 15]);
        quarter_rounds!(state: [0, 5, 10, 15] [1, 6, 11, 12] [2, 7, 8, 13] [3, 4, 9, 14]);
    }
    *block = core::array::from_fn(|i| state.0[i].wrapping_add(start.0[i]));
}

#[test]
fn the_zero_key_gives_the_known_stream() {
    let mut block = [0; 16];
    chacha_hw::simulate(&[0; 32], 0, [0; 3], &mut block);
    assert_eq!(block[..2], [0xade0_b876, 0x903d_f1a0]);
}
