//! The words in which a running [`crate::Step`] keeps the one-bit registers that name its states.

/// The lowest bit of each word is no flag. It is 1 during reset and tracing, and in every guard.
pub const EVERYTHING: u64 = 1;
pub const IN_A_WORD: usize = 63;

/// The word that holds a flag, and its bit there.
pub fn place_of(flag: usize) -> (usize, u64) {
    (flag / IN_A_WORD, 2 << (flag % IN_A_WORD))
}

/// Sets in `words` the flags that are 1. `slots` has the register of each.
pub fn load(registers: &[u64], slots: &[usize], words: &mut [u64]) {
    for (flag, &slot) in slots.iter().enumerate() {
        let (word, bit) = place_of(flag);
        words[word] |= registers[slot] * bit;
    }
}

/// The reverse of [`load`].
pub fn store(words: &[u64], slots: &[usize], registers: &mut [u64]) {
    for (flag, &slot) in slots.iter().enumerate() {
        let (word, bit) = place_of(flag);
        registers[slot] = (words[word] & bit != 0).into();
    }
}
