//! Programs that lean on the evaluator's hard parts. Both rustc and the front end compile them.
#![allow(
    clippy::needless_range_loop,
    clippy::manual_memcpy,
    clippy::manual_swap
)]

pub type Ram = [u32; 24];

fn mix(hash: u64, value: u32) -> u64 {
    hash.rotate_left(7) ^ value as u64
}

fn digest(words: &[u32]) -> u64 {
    let mut hash = 0;
    for i in 0..words.len() {
        hash = mix(hash, words[i]);
    }
    hash
}

pub fn signed_arithmetic(a: u32, b: u32, m: &mut Ram) -> u64 {
    let (x, y) = (a as i32, b as i32);
    m[0] = (x / 8) as u32;
    m[1] = (x % -7) as u32;
    m[2] = (x as i8 - y as i8) as u32;
    m[3] = (x as i16 + y as i16) as u32;
    m[4] = (x as i8 * (y >> 1) as i8) as u32;
    m[5] = (x / y) as u32 ^ (x % y) as u32;
    (-x << (b & 63)) as u64
}

pub fn wide_overflow(a: u32, b: u32, m: &mut Ram) -> u64 {
    let x = (a as i32 as i128) << (m[0] % 97);
    let y = (b as i32 as i128) << (m[1] % 97);
    let product = match m[2] & 1 {
        0 => (x * y) as u128,
        _ => x as u128 * b as u128,
    };
    (product >> 64) as u64 ^ product as u64
}

pub fn negations(a: u32, b: u32, m: &mut Ram) -> u64 {
    let (x, y) = (a.wrapping_neg(), b.wrapping_mul(u32::MAX));
    m[0] = x.wrapping_add(y);
    m[1] = x.wrapping_sub(y).wrapping_neg();
    m[2] = x.wrapping_mul(y).wrapping_sub(x.wrapping_mul(3));
    m[3] = a.wrapping_add(5).wrapping_sub(a.wrapping_sub(9));
    m[4] = ((a as i32 as i64 * -16384) >> 14) as u32;
    m[5] = ((a as i32 as i64 * 16384) >> 15) as u32;
    ((x as i32 as i64 * 3) >> 1) as u64
}

pub fn chosen_reference(a: u32, b: u32, m: &mut Ram) -> u64 {
    let (mut x, mut pair, mut local) = (1, (2, 3), [4; 40]);
    let chosen = match a % 5 {
        0 => &mut x,
        1 => &mut pair.1,
        2 => &mut local[b as usize % 40],
        3 => &mut m[b as usize],
        _ => &mut m[3],
    };
    *chosen ^= b;
    mix(mix(digest(&local), x), pair.0 ^ pair.1)
}

pub fn reference_walks_in_a_loop(a: u32, _: u32, m: &mut Ram) -> u64 {
    let mut first = a;
    let mut best = &mut first;
    for word in m {
        if *word > *best {
            best = word;
        }
    }
    *best = 0;
    first as u64
}

pub fn chosen_slice(a: u32, b: u32, m: &mut Ram) -> u64 {
    const SPARE: [u32; 6] = [9, 8, 7, 6, 5, 4];
    let few = [a, b, 3];
    let mut rest: &[u32] = match a % 3 {
        0 => &m[b as usize % 24..],
        1 => &SPARE,
        _ => &few,
    };
    let mut hash = 0;
    while let [head, tail @ ..] = rest {
        hash = mix(hash, *head);
        rest = tail;
    }
    hash
}

pub fn lasting_temporaries(a: u32, b: u32, _: &mut Ram) -> u64 {
    let chosen = if a < b { &mut [a, 1] } else { &mut [2, b] };
    let inner = {
        let doubled = a.wrapping_mul(2);
        &(doubled, b)
    };
    let tail = &[a, b, a ^ b][1..];
    let other = [b, b, b];
    chosen[0] ^= inner.0;
    digest(chosen) ^ digest(tail).rotate_left(20) ^ digest(&other)
}

fn smoothed(from: [u32; 24]) -> [u32; 24] {
    let mut to = [0; 24];
    for i in 1..24 {
        to[i] = from[i] ^ (from[i - 1] >> 1);
    }
    to
}

pub fn ping_pong(a: u32, _: u32, m: &mut Ram) -> u64 {
    let (mut old, mut new) = (*m, [a; 24]);
    for round in 0..a % 4 {
        for i in 0..24 {
            new[i] ^= old[23 - i].wrapping_add(round);
        }
        (old, new) = (new, smoothed(old));
    }
    *m = smoothed(new);
    digest(&old)
}

pub fn copies_stay_apart(a: u32, b: u32, m: &mut Ram) -> u64 {
    let before = *m;
    m[a as usize % 24] = b;
    let mut copy = before;
    let mut hash = 0;
    for _ in 0..b % 3 {
        let mut scratch = copy;
        scratch[b as usize % 24] ^= 1;
        hash ^= digest(&scratch);
        copy[a as usize % 24] = hash as u32;
    }
    hash ^ digest(&before).rotate_left(9) ^ digest(&copy).rotate_left(30)
}

pub fn arrays_cross_joins(a: u32, b: u32, m: &mut Ram) -> u64 {
    let mut local = [1; 24];
    if a & 1 == 0 {
        local[b as usize % 24] = a;
    } else if a & 2 == 0 {
        local[5] = b;
    }
    let chosen = if b & 1 == 0 { local } else { smoothed(*m) };
    local[a as usize % 24] = 77;
    digest(&chosen) ^ digest(&local).rotate_left(3)
}

#[derive(Clone, Copy)]
struct Bucket {
    count: u8,
    items: [u32; 20],
}

pub fn array_of_structs(a: u32, b: u32, m: &mut Ram) -> u64 {
    let empty = Bucket {
        count: 0,
        items: [b; 20],
    };
    let mut buckets = [empty; 3];
    for &word in &m[..18] {
        let bucket = &mut buckets[word as usize % 3];
        bucket.items[bucket.count as usize] = word;
        bucket.count += 1;
    }
    buckets[a as usize % 3] = buckets[b as usize % 3];
    let Bucket { count, items } = buckets[1];
    mix(digest(&items), count as u32)
}

#[derive(Clone, Copy)]
enum Cell {
    Empty,
    One(u8),
    Wide(u128, [u16; 2]),
}

pub fn array_of_enums(a: u32, b: u32, m: &mut Ram) -> u64 {
    let mut cells = [Cell::Empty; 5];
    for &word in m.iter() {
        let cell = &mut cells[word as usize % 5];
        match cell {
            Cell::Empty => *cell = Cell::One(word as u8),
            Cell::One(byte) => *cell = Cell::Wide((*byte as u128) << 120, [1, 2]),
            Cell::Wide(_, halves) => halves[b as usize % 2] ^= word as u16,
        }
    }
    match cells[a as usize % 5] {
        Cell::Empty => 0,
        Cell::One(byte) => byte as u64,
        Cell::Wide(big, [x, y]) => mix((big >> 64) as u64 | x as u64, y as u32),
    }
}

pub fn rows_and_views(a: u32, b: u32, m: &mut Ram) -> u64 {
    let mut grid = [[0; 20]; 3];
    grid[a as usize % 3] = m[2..22].try_into().unwrap();
    grid.as_flattened_mut()[b as usize % 60] = a;
    let window: &mut [u32; 20] = (&mut m[b as usize % 4..][..20]).try_into().unwrap();
    *window = grid[b as usize % 3];
    let [first, middle @ .., last] = grid[0];
    mix(mix(digest(&middle), first), last) ^ digest(&grid.as_flattened()[15..45])
}

pub fn table_with_exceptions(a: u32, b: u32, _: &mut Ram) -> u64 {
    let mut squares: [u32; 50] = core::array::from_fn(|i| (i * i) as u32);
    let mut steps: [u32; 50] = core::array::from_fn(|i| 200 - 3 * i as u32);
    squares[7] = a;
    squares[b as usize % 50] ^= 5;
    steps[a as usize % 50] = b;
    digest(&squares) ^ digest(&steps)
}

pub fn delay_line(a: u32, _: u32, m: &mut Ram) -> u64 {
    let mut line = [0; 9];
    for word in m.iter_mut() {
        for i in (1..9).rev() {
            line[i] = line[i - 1];
        }
        line[0] = *word;
        *word = line[a as usize % 9];
    }
    digest(&line)
}

pub fn small_matrix(a: u32, b: u32, m: &mut Ram) -> u64 {
    let mut state = [[a, 1, 2], [3, b, 4]];
    for &key in m.iter() {
        let mut next = [[0; 3]; 2];
        for r in 0..2 {
            for c in 0..3 {
                next[r][c] = state[1 - r][(c + 1) % 3].rotate_left(3) ^ key;
            }
        }
        state = next;
    }
    digest(&state[0]) ^ digest(&state[1]).rotate_left(32)
}

pub fn guards_retry(a: u32, b: u32, _: &mut Ram) -> u64 {
    let mut tries = 0;
    let mut is_odd = |n: u32| {
        tries += 1;
        n & 1 == 1
    };
    let found = match (a, b, a.checked_sub(b)) {
        (0..=3, _, None) | (_, 2, _) => 1,
        (n, _, Some(_)) | (_, n, _) if is_odd(n) => n,
        (.., Some(n @ (4 | 10..20))) => n + 100,
        _ => 0,
    };
    mix(tries, found)
}

pub fn slice_patterns(a: u32, b: u32, m: &mut Ram) -> u64 {
    match &mut m[a as usize % 4..b as usize % 8] {
        [] => 0,
        [only] => *only as u64,
        [0, .., last] | [last, 1] => *last as u64 + 1,
        [first, middle @ .., last] => {
            core::mem::swap(first, last);
            digest(middle)
        }
    }
}

pub fn constant_patterns(a: u32, b: u32, _: &mut Ram) -> u64 {
    const PAIR: (Option<u8>, [u8; 2]) = (Some(1), [2, 3]);
    let bytes = [a as u8 & 3, b as u8 & 3];
    let first = (a & 4 == 0).then_some(1);
    matches!((first, bytes), PAIR) as u64 + 2 * matches!(&bytes[..], b"\x01\x01" | b"\x00") as u64
}

pub fn labels(a: u32, b: u32, m: &mut Ram) -> u64 {
    let found = 'search: {
        'rows: for (r, row) in m.chunks_exact(4).enumerate() {
            for (c, &word) in row.iter().enumerate() {
                match word {
                    0 => continue 'rows,
                    _ if word == a => break 'search (r, c),
                    _ if word == b => break 'rows,
                    _ => {}
                }
            }
        }
        (9, 9)
    };
    (found.0 * 10 + found.1) as u64
}

pub fn chosen_function(a: u32, b: u32, m: &mut Ram) -> u64 {
    fn halve(x: u32) -> u32 {
        x / 2
    }
    let table: [fn(u32) -> u32; 3] = [halve, |x| !x, u32::swap_bytes];
    let mut step = table[a as usize % 3];
    for word in m {
        *word = step(*word);
        if *word == b {
            step = halve;
        }
    }
    step(b) as u64
}

enum State {
    Idle,
    Counting { left: u32, sum: u64 },
    Done(u64),
}

pub fn state_machine(_: u32, _: u32, m: &mut Ram) -> u64 {
    let mut state = State::Idle;
    for &word in m.iter() {
        state = match state {
            State::Idle if word < 4 => State::Idle,
            State::Idle => State::Counting {
                left: word % 26,
                sum: 0,
            },
            State::Counting { left: 0, sum } => State::Done(sum),
            State::Counting { left, sum } => State::Counting {
                left: left - 1,
                sum: sum + word as u64,
            },
            done => done,
        };
    }
    let State::Done(sum) = state else { return 1 };
    sum
}

fn power(x: u32, n: u32) -> u32 {
    if n == 0 {
        1
    } else {
        power(x, n - 1).wrapping_mul(x)
    }
}

pub fn staged_by_unrolling(a: u32, b: u32, m: &mut Ram) -> u64 {
    let (mut gain, mut last) = (1.0f32, 0.0);
    for i in 0..6 {
        m[i] ^= (gain * 100.0) as u32 ^ power(a, i as u32);
        gain *= 0.7;
    }
    for k in [0.25, 1.5, -8.0] {
        m[7] = m[7].wrapping_add(b);
        last = k;
    }
    (last * gain * 1e3) as i64 as u64
}

pub fn computed_table(a: u32, b: u32, _: &mut Ram) -> u64 {
    let mut table = [0u32; 256];
    for (n, entry) in table.iter_mut().enumerate() {
        *entry = (0..8).fold(n as u32, |c, _| (c >> 1) ^ ((c & 1) * 0xedb8_8320));
    }
    mix(table[a as u8 as usize] as u64, table[b as usize])
}

pub fn moved_into_iterators(a: u32, _: u32, m: &mut Ram) -> u64 {
    let mut hash = 0;
    for (i, (x, y)) in smoothed(*m).into_iter().zip(*m).enumerate().rev() {
        m[23 - i] = a;
        hash = mix(hash, x.wrapping_add(y));
    }
    hash
}

pub fn nested_exits(a: u32, b: u32, m: &mut Ram) -> u64 {
    fn find(words: &[u32], limit: u32) -> Option<u32> {
        let mut total = 0u32;
        for i in 0..words.len() {
            let mut j = 0;
            while j < i {
                total = total.checked_add(words[j] >> 2)?;
                if total > limit {
                    return Some(j as u32);
                }
                j += 3;
            }
        }
        Some(total)
    }
    find(&m[..b as usize % 25], a).map_or(u64::MAX, u64::from)
}

pub fn options_of_arrays(a: u32, b: u32, m: &mut Ram) -> u64 {
    let mut saved: Option<Ram> = None;
    for round in 0..b % 5 {
        match &mut saved {
            Some(words) if round == 3 => *m = *words,
            Some(words) => words[a as usize % 24] ^= round,
            None if a & 1 == 0 => saved = Some(smoothed(*m)),
            None => m[0] ^= 1,
        }
    }
    saved.map_or(0, |words| digest(&words))
}

pub fn strings(a: u32, b: u32, _: &mut Ram) -> u64 {
    let word = if a & 1 == 0 { "hardware" } else { "süß" };
    let known = matches!(word, "süß") as u64;
    word.as_bytes()[b as usize] as u64 * 2 + known
}

pub fn replaced_in_a_later_trip(a: u32, b: u32, m: &mut Ram) -> u64 {
    let mut trip = 0;
    let (mut early, mut other) = ((*m, 1), ([b; 24], 1));
    other.0[b as usize % 24] = 5;
    while trip < a % 4 {
        if trip == 1 {
            core::mem::swap(&mut early, &mut other);
        }
        trip += 1;
    }
    let mut late = Some(*m);
    for i in 0..b % 4 {
        if i == 2 {
            late = Some(early.0);
        }
    }
    mix(digest(&late.unwrap()), early.0[3]) ^ digest(&other.0)
}
