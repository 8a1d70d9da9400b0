//! Probes of strings, and of hashing.

use crate::probe::{At, Digest, Family, all, mix};
use core::fmt::Write;
use core::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};
use core::num::{IntErrorKind, NonZero, ParseIntError};

pub const ALL: &[Family] = &[
    encodings::FAMILY,
    parts::FAMILY,
    patterns::FAMILY,
    splits::FAMILY,
    numbers::FAMILY,
    hashes::FAMILY,
];

impl Digest for str {
    fn digest(&self) -> u128 {
        all(self.bytes())
    }
}

impl Digest for ParseIntError {
    fn digest(&self) -> u128 {
        let kinds = [
            IntErrorKind::Empty,
            IntErrorKind::PosOverflow,
            IntErrorKind::NegOverflow,
        ];
        kinds.iter().position(|kind| kind == self.kind()).digest()
    }
}

/// Up to `count` characters of `alphabet`, as the data choose them.
fn spell<'a>(data: &[u8], count: usize, alphabet: &[char], room: &'a mut [u8; 36]) -> &'a str {
    let mut len = 0;
    for &pick in data.iter().take(count) {
        len += alphabet[pick as usize % alphabet.len()]
            .encode_utf8(&mut room[len..])
            .len();
    }
    core::str::from_utf8(&room[..len]).unwrap()
}

const MIXED: &[char] = &['a', ',', 'é', ' ', '€', '😀', '\u{2003}', 'B'];
const LINES: &[char] = &['\n', 'x', '\r'];
const DIGITS: &[char] = &['1', '-', '2', '8', '+', '7', 'f'];
const EDGES: [u8; 13] = [
    0xe0, 0xa0, 0x80, 0xf4, 0x8f, 0x41, 0xc2, 0xed, 0x9f, 0xf0, 0x90, 0xc1, 0xf5,
];

/// Takes from both ends, and then the rest.
fn ends<I: DoubleEndedIterator<Item: Digest>>(mut items: I, n: usize) -> u128 {
    let mut hash = 0;
    for step in 0..3 {
        let item = if n >> step & 1 == 0 {
            items.next_back()
        } else {
            items.next()
        };
        hash = mix(hash, item.digest());
    }
    mix(hash, all(items))
}

struct Log(u128);

impl Default for Log {
    fn default() -> Self {
        Log(1)
    }
}

impl Hasher for Log {
    fn finish(&self) -> u64 {
        self.0 as u64
    }
    fn write(&mut self, bytes: &[u8]) {
        self.0 = mix(self.0, bytes.digest());
    }
    fn write_isize(&mut self, value: isize) {
        self.0 = mix(self.0, !value as u128);
    }
}

impl Write for Log {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        self.0 = mix(self.0, text.digest());
        if text.len() < 3 {
            Ok(())
        } else {
            Err(core::fmt::Error)
        }
    }
}

fn hashed(value: impl Hash) -> u64 {
    BuildHasherDefault::<Log>::default().hash_one(value)
}

#[derive(Hash)]
#[repr(u16)]
enum Numbered {
    Bare = 300,
    Full(bool, char) = 7,
}

#[derive(Hash)]
enum Single<T> {
    Only { items: [T; 2] },
}

family!(encodings(At(a) => At, At(b) => At, _ => (), data) {
    str::from_utf8(&data.map(|x| EDGES[(x as usize + b) % 13])[..a]).map_err(|e| (e.valid_up_to(), e.error_len()));
    { let mut room = [0; 4]; MIXED[a].encode_utf8(&mut room[..b / 2]).len(); room };
    { let mut room = [0; 2]; MIXED[a].encode_utf16(&mut room[..b / 4]).len(); room };
    all(char::decode_utf16(data.map(|x| [0xd83d, 0xde00, 0x41][x as usize % 3])).map(|c| c.map_err(|e| e.unpaired_surrogate())));
    ends(spell(data, a, MIXED, &mut [0; 36]).char_indices(), b);
    { let mut log = Log(0); (log.write_char(MIXED[a]).is_ok(), log.0) };
});

family!(parts(At(a) => At, At(b) => At, _ => (), data) {
    { let room = &mut [0; 36]; let s = spell(data, 4, MIXED, room); ((s.get(a..b), s.split_at_checked(a)), (s.floor_char_boundary(a), s.ceil_char_boundary(b)), s.cmp(&"a,é€"[..2])).digest() };
    "aé,€ b"[a..=b].len(); "aé,€ b".split_at(a); (" a\t"[..a / 3].trim_ascii(), "Ab".eq_ignore_ascii_case(&"aBc"[..a / 3]), <&str>::default());
    core::str::from_utf8_mut(data).map(|s| s[a..].make_ascii_uppercase()).ok();
});

family!(patterns(At(a) => At, At(b) => At, _ => (), data) {
    { let room = &mut [0; 36]; let s = spell(data, a, MIXED, room); ((s.find('é'), s.rfind([',', '€']), s.contains(",é")), (s.split_once(','), s.rsplit_once("aa"), s.find(""))).digest() };
    { let room = &mut [0; 36]; let s = spell(data, a, MIXED, room); ((s.starts_with(&['a']), s.ends_with(&"a,"), s.strip_prefix(&MIXED[..b / 2])), (s.trim(), s.trim_matches(|c: char| c < 'é'), s.trim_end_matches("a,"))).digest() };
});

family!(splits(At(a) => At, At(b) => At, _ => (), data) {
    ends(spell(data, a, MIXED, &mut [0; 36]).split(','), b); ends(spell(data, a, MIXED, &mut [0; 36]).rsplit_terminator('a'), b);
    ends(spell(data, a, MIXED, &mut [0; 36]).split_inclusive(['é', 'a']), b); ends(spell(data, a, LINES, &mut [0; 36]).lines(), b);
    ends(spell(data, a, MIXED, &mut [0; 36]).split_whitespace(), b); all(spell(data, a, MIXED, &mut [0; 36]).rsplitn(b / 2, "aa"));
    ends(spell(data, a, MIXED, &mut [0; 36]).matches(|c: char| c > 'a'), b);
    ends(data[..a].split(|&x| x == 0), b); ends(data[..a].rsplit(|&x| x == 0), b);
    ends(data[..a].split_inclusive(|&x| x == 0), b); ends(data[..a].chunk_by(|x, y| x <= y), b);
});

family!(numbers(At(a) => At, At(b) => At, _ => (), data) {
    { let room = &mut [0; 36]; let s = spell(data, a / 2, DIGITS, room); (s.parse::<i8>(), s.parse::<u8>(), i16::from_str_radix(s, b as u32 * 4)) };
    (["", "é", "ab"][a % 3].parse::<char>().ok(), ["0", "300"][b % 2].parse::<NonZero<u16>>().map(|x| NonZero::<u8>::try_from(NonZero::<u32>::from(x)).is_ok()));
    ["true", "false", "True"][a % 3].parse::<bool>().ok();
});

family!(hashes(At(a) => At, At(b) => At, _ => (), data) {
    hashed((&data[..a], a as i16, "é")); hashed([Some(a as u32), None]); hashed(Single::Only { items: [a as u16, 9] });
    hashed(if a < b { Numbered::Bare } else { Numbered::Full(a > 5, 'x') }); hashed((a.cmp(&b), a..=b, Ok::<_, ()>(core::cmp::Reverse(b))));
});
