//! Genomics: the least canonical k-mer in each window of a DNA read.

use hls_runtime::hls;

const READ: usize = 48;
const K: usize = 5;
const WINDOW: usize = 4;

#[derive(Clone, Copy)]
enum Base {
    A,
    C,
    G,
    T,
}

impl Base {
    fn parse(letter: u8) -> Option<Self> {
        Some(match letter.to_ascii_uppercase() {
            b'A' => Self::A,
            b'C' => Self::C,
            b'G' => Self::G,
            b'T' | b'U' => Self::T,
            _ => return None,
        })
    }
}

/// The last `K` bases, on both strands.
#[derive(Default)]
struct Strands {
    forward: u16,
    reverse: u16,
    length: usize,
}

impl Strands {
    const MASK: u16 = (1 << (2 * K)) - 1;

    fn push(&mut self, base: Base) -> Option<u16> {
        self.forward = (self.forward << 2 | base as u16) & Self::MASK;
        self.reverse = self.reverse >> 2 | (Base::T as u16 - base as u16) << (2 * (K - 1));
        self.length += 1;
        (self.length >= K).then(|| self.forward.min(self.reverse))
    }
}

/// Writes the minimisers without repeats, and gives their number. Other letters are skipped.
#[hls]
pub fn minimisers(read: &[u8; READ], found: &mut [u16; READ]) -> usize {
    let bases = read.iter().filter_map(|&letter| Base::parse(letter));
    let kmers = bases
        .scan(Strands::default(), |strands, base| Some(strands.push(base)))
        .flatten();
    let mut window = [u16::MAX; WINDOW];
    let least = kmers.enumerate().map(|(at, kmer)| {
        window[at % WINDOW] = kmer;
        *window.iter().min().unwrap()
    });
    let mut previous = None;
    let distinct = least
        .skip(WINDOW - 1)
        .filter(|&kmer| previous.replace(kmer) != Some(kmer));
    distinct.zip(found).map(|(kmer, slot)| *slot = kmer).count()
}

#[test]
fn both_strands_have_the_same_minimisers() {
    let read = *b"GATTACAGGCTTAACGTCCATGAAGTCNGGATCCTTAGCAATGCCGTA";
    let mut other = read.map(|letter| {
        b"TGCA"
            .get(Base::parse(letter).map_or(4, |base| base as usize))
            .map_or(b'N', |&it| it)
    });
    other.reverse();
    let (mut forward, mut backward) = ([0; READ], [0; READ]);
    let count = minimisers_hw::simulate(&read, &mut forward).result;
    assert_eq!(minimisers_hw::simulate(&other, &mut backward).result, count);
    backward[..count].reverse();
    assert!(count > 8 && forward == backward);
}
