//! An iterator chain takes the same cycles as its index loop.
#![allow(
    clippy::needless_range_loop,
    clippy::manual_memcpy,
    clippy::manual_find
)]

use hls_runtime::hls;

const N: usize = 48;
type Words = [u16; N];

/// Both forms have the same signature, so that one check serves all.
macro_rules! same_cycles {
    ($($test:ident: $chain:ident $index:ident,)*) => {$(
        #[test]
        fn $test() {
            for n in [0, 1, 2, 17, N - 1, N] {
                let a: Words = core::array::from_fn(|i| (i * i * 7 % 61) as u16);
                let (mut first, mut second) = ([3; N], [3; N]);
                let chain = $chain::simulate(&a, &mut first, n);
                let index = $index::simulate(&a, &mut second, n);
                assert_eq!((chain.result, first), (index.result, second), "n = {n}");
                assert_eq!(chain.cycles, index.cycles, "n = {n}");
            }
        }
    )*};
}

same_cycles! {
    sum: sum_chain_hw sum_index_hw,
    zip: zip_chain_hw zip_index_hw,
    enumerate: enumerate_chain_hw enumerate_index_hw,
    rev: rev_chain_hw rev_index_hw,
    take: take_chain_hw take_index_hw,
    skip: skip_chain_hw skip_index_hw,
    step_by: step_chain_hw step_index_hw,
    windows: windows_chain_hw windows_index_hw,
    chunks: chunks_chain_hw chunks_index_hw,
    filter: filter_chain_hw filter_index_hw,
    take_while: while_chain_hw while_index_hw,
    position: position_chain_hw position_index_hw,
    flat_map: flat_chain_hw flat_index_hw,
    scan: scan_chain_hw scan_index_hw,
}

#[hls]
pub fn sum_chain(a: &Words, _: &mut Words, _: usize) -> u32 {
    a.iter().map(|&x| u32::from(x)).sum()
}

#[hls]
pub fn sum_index(a: &Words, _: &mut Words, _: usize) -> u32 {
    let mut total = 0;
    for i in 0..N {
        total += u32::from(a[i]);
    }
    total
}

#[hls]
pub fn zip_chain(a: &Words, b: &mut Words, _: usize) -> u32 {
    for (y, x) in b.iter_mut().zip(a) {
        *y ^= x;
    }
    0
}

#[hls]
pub fn zip_index(a: &Words, b: &mut Words, _: usize) -> u32 {
    for i in 0..N {
        b[i] ^= a[i];
    }
    0
}

#[hls]
pub fn enumerate_chain(a: &Words, _: &mut Words, _: usize) -> u32 {
    a.iter()
        .enumerate()
        .fold(0, |total, (i, &x)| total + i as u32 * u32::from(x))
}

#[hls]
pub fn enumerate_index(a: &Words, _: &mut Words, _: usize) -> u32 {
    let mut total = 0;
    for i in 0..N {
        total += i as u32 * u32::from(a[i]);
    }
    total
}

#[hls]
pub fn rev_chain(a: &Words, b: &mut Words, _: usize) -> u32 {
    b.iter_mut().zip(a.iter().rev()).for_each(|(y, &x)| *y = x);
    0
}

#[hls]
pub fn rev_index(a: &Words, b: &mut Words, _: usize) -> u32 {
    for i in 0..N {
        b[i] = a[N - 1 - i];
    }
    0
}

#[hls]
pub fn take_chain(a: &Words, _: &mut Words, n: usize) -> u32 {
    a.iter().take(n).fold(0, |all, &x| all | u32::from(x))
}

#[hls]
pub fn take_index(a: &Words, _: &mut Words, n: usize) -> u32 {
    let mut all = 0;
    for i in 0..n.min(N) {
        all |= u32::from(a[i]);
    }
    all
}

#[hls]
pub fn skip_chain(a: &Words, _: &mut Words, _: usize) -> u32 {
    a.iter().skip(5).fold(0, |most, &x| most.max(x)).into()
}

#[hls]
pub fn skip_index(a: &Words, _: &mut Words, _: usize) -> u32 {
    let mut most = 0;
    for i in 5..N {
        most = most.max(a[i]);
    }
    most.into()
}

#[hls]
pub fn step_chain(a: &Words, _: &mut Words, _: usize) -> u32 {
    a.iter().step_by(2).map(|&x| u32::from(x)).sum()
}

#[hls]
pub fn step_index(a: &Words, _: &mut Words, _: usize) -> u32 {
    let mut total = 0;
    for i in 0..N / 2 {
        total += u32::from(a[2 * i]);
    }
    total
}

#[hls]
pub fn windows_chain(a: &Words, b: &mut Words, _: usize) -> u32 {
    for (y, w) in b.iter_mut().zip(a.windows(3)) {
        *y = w[0] ^ w[1] ^ w[2];
    }
    0
}

#[hls]
pub fn windows_index(a: &Words, b: &mut Words, _: usize) -> u32 {
    for i in 0..N - 2 {
        b[i] = a[i] ^ a[i + 1] ^ a[i + 2];
    }
    0
}

#[hls]
pub fn chunks_chain(a: &Words, b: &mut Words, _: usize) -> u32 {
    for (pair, x) in b.chunks_exact_mut(2).zip(a) {
        pair[0] = x & 0xff;
        pair[1] = x >> 8;
    }
    0
}

#[hls]
pub fn chunks_index(a: &Words, b: &mut Words, _: usize) -> u32 {
    for i in 0..N / 2 {
        b[2 * i] = a[i] & 0xff;
        b[2 * i + 1] = a[i] >> 8;
    }
    0
}

#[hls]
pub fn filter_chain(a: &Words, _: &mut Words, n: usize) -> u32 {
    a.iter().filter(|&&x| usize::from(x) < n).count() as u32
}

#[hls]
pub fn filter_index(a: &Words, _: &mut Words, n: usize) -> u32 {
    let mut count = 0usize;
    for i in 0..N {
        if usize::from(a[i]) < n {
            count += 1;
        }
    }
    count as u32
}

#[hls]
pub fn while_chain(a: &Words, _: &mut Words, n: usize) -> u32 {
    a.iter()
        .take_while(|&&x| usize::from(x) != n)
        .map(|&x| u32::from(x))
        .sum()
}

#[hls]
pub fn while_index(a: &Words, _: &mut Words, n: usize) -> u32 {
    let mut total = 0;
    for i in 0..N {
        if usize::from(a[i]) == n {
            break;
        }
        total += u32::from(a[i]);
    }
    total
}

#[hls]
pub fn position_chain(a: &Words, _: &mut Words, n: usize) -> u32 {
    a.iter()
        .position(|&x| usize::from(x) > n)
        .map_or(u32::MAX, |i| i as u32)
}

#[hls]
pub fn position_index(a: &Words, _: &mut Words, n: usize) -> u32 {
    for i in 0..N {
        if usize::from(a[i]) > n {
            return i as u32;
        }
    }
    u32::MAX
}

#[hls]
pub fn flat_chain(a: &Words, _: &mut Words, _: usize) -> u32 {
    a.chunks_exact(24)
        .flat_map(|row| row.iter().rev())
        .fold(0, |hash: u32, &x| hash.rotate_left(3) ^ u32::from(x))
}

#[hls]
pub fn flat_index(a: &Words, _: &mut Words, _: usize) -> u32 {
    let mut hash = 0u32;
    for row in 0..2 {
        for i in 0..24 {
            hash = hash.rotate_left(3) ^ u32::from(a[row * 24 + (23 - i)]);
        }
    }
    hash
}

#[hls]
pub fn scan_chain(a: &Words, b: &mut Words, _: usize) -> u32 {
    let parities = a.iter().scan(0, |parity, x| {
        *parity ^= x;
        Some(*parity)
    });
    for (i, parity) in parities.enumerate() {
        b[i] = parity;
    }
    0
}

#[hls]
pub fn scan_index(a: &Words, b: &mut Words, _: usize) -> u32 {
    let mut parity = 0;
    for i in 0..N {
        parity ^= a[i];
        b[i] = parity;
    }
    0
}
