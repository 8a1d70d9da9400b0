//! The types and functions that forms use, written as forms themselves.

/// Items that a program has if it mentions their names. Each mentions only later ones.
pub const ITEMS: &[(&str, &str)] = &[
    (
        "helper(",
        "fn helper($x: $P, $y: $Q) -> $P {#x:P#y:Q\nif @bool {\nreturn @P;\n}\n@P\n}",
    ),
    (
        "twice(",
        "fn twice<T>(f: impl Fn(T) -> T, x: T) -> T {\nf(f(x))\n}",
    ),
    (
        "pick(",
        "fn pick<T>(first: bool, a: T, b: T) -> T {\nif first { a } else { b }\n}",
    ),
    (
        "Slot",
        "enum Slot<T> {\nEmpty,\nHalf(T),\nFull(Tally<T>),\n}\nimpl<T: Copy> Slot<T> {\nfn of(item: Option<T>, full: bool) -> Self {\nitem.map_or(Self::Empty, |x| if full { Self::Full(Tally { next: 1, seen: [x; 3] }) } else { Self::Half(x) })\n}\n}",
    ),
    (
        "Tally",
        concat!(
            "#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]\nstruct Tally<T> {\nnext: usize,\nseen: [T; 3],\n}\n",
            "impl<T: Copy + core::ops::BitXor<Output = T> + core::ops::BitAnd<Output = T>> Tally<T> {\n",
            "fn new(x: T) -> Self {\nSelf { next: 0, seen: [x; 3] }\n}\n",
            "fn with(mut self, x: T) -> Self {\nself.seen[self.next] = self.seen[2] ^ x;\nself.next = if self.next == 2 { 0 } else { self.next + 1 };\nself\n}\n",
            "fn total(self) -> T {\nself.seen[0] ^ (self.seen[1] & self.seen[2])\n}\n}",
        ),
    ),
    (
        "Command",
        "#[derive(Clone, Copy, PartialEq)]\nenum Command {\nStop,\nSet($P),\nMove { by: $Q, far: bool },\n}",
    ),
    (
        "Point",
        "#[derive(Clone, Copy, Default)]\nstruct Point {\na: $P,\nb: [$Q; 2],\n}",
    ),
    (
        ".weight(",
        "trait Weight {\nfn weight(&self) -> $P;\n}\nimpl Weight for Point {\nfn weight(&self) -> $P {\nself.a ^ self.b[1] as $P\n}\n}",
    ),
    (
        "Point",
        "impl core::ops::Add for Point {\ntype Output = Self;\nfn add(self, other: Self) -> Self {\nSelf { a: self.a ^ other.a, b: [self.b[1], other.b[0]] }\n}\n}",
    ),
    (
        "Page",
        "#[derive(Clone, Copy)]\nstruct Page {\ntag: $T,\ncells: [$T; $C],\n}",
    ),
    (
        "Store",
        "#[derive(Clone, Copy)]\nenum Store {\nBare,\nOne([$T; $C]),\nTwo([$T; $C], $T, [$T; $C]),\n}",
    ),
    (
        "TABLE",
        "const TABLE: [i16; 8] = [3, -1, 400, 0, -32768, 77, 32767, 3];",
    ),
];
