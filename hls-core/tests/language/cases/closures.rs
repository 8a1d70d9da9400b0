//! What a closure captures, and how long that lives.

struct Token(u32);

/// Fills the slots in which a returned closure's maker had its variables.
fn run(x: u32, y: u32, f: impl FnOnce() -> u32) -> u64 {
    let z = x ^ y;
    (f() + z).into()
}

fn plus_one<F: FnOnce() -> u32>(f: F) -> impl FnOnce() -> u32 {
    || f() + 1
}

fn calls_a_consumer(token: Token) -> impl FnOnce() -> u32 {
    let consume = || { token }.0;
    || consume() + 1
}

fn moves_an_owner(token: Token) -> impl FnOnce() -> u32 {
    let owner = move || {
        let whole = &token;
        whole.0
    };
    || { owner }() + 1
}

pub fn closures_move_what_they_use_up(a: u32, b: u32) -> u64 {
    run(5, b, plus_one(move || a))
        ^ run(5, b, calls_a_consumer(Token(a))) << 16
        ^ run(5, b, moves_an_owner(Token(a))) << 32
}

fn twice<F: FnOnce() -> u32 + Copy>(f: F) -> u32 {
    f() * 1000 + f()
}

fn once<F: FnOnce() -> u32>(f: F) -> F {
    f
}

pub fn a_call_of_fn_once_copies(mut a: u32, _: u32) -> u64 {
    let mut count = move || {
        a += 1;
        a
    };
    let mut indirectly = || count() + twice(count);
    let only_once = once(move || {
        a += 2;
        a
    });
    (indirectly() + count() + only_once() * 7 + only_once()).into()
}

struct Generation(u32);

impl Clone for Generation {
    fn clone(&self) -> Self {
        Self(self.0 + 1)
    }
}

pub fn a_closure_clones_its_captures(a: u32, b: u32) -> u64 {
    let generation = Generation(a);
    let read = move || {
        let whole = &generation;
        whole.0 + b
    };
    read.clone().clone()().into()
}

struct Purse {
    token: Token,
    count: u32,
}

enum Only {
    Variant(Token, u32),
}

pub fn patterns_capture_single_fields(a: u32, b: u32) -> u64 {
    let purse = |count| Purse {
        token: Token(a),
        count,
    };
    let (mut first, mut second, mut only) = (purse(b), purse(b), Only::Variant(Token(a), b));
    let mut pair = (&a, Some(b));
    let spend = || {
        let Purse { token, .. } = first;
        first.count += 1;
        second.count += 2;
        let rest = Purse { count: 0, ..second };
        let Only::Variant(other, ref mut count) = only;
        *count += 3;
        match pair {
            (&(1 | 7), _) | (_, None) => token.0 + rest.token.0,
            (&seen, Some(_)) => seen + other.0 * 5,
        }
    };
    (first.token, pair.0) = (Token(9), &b);
    let spent = spend();
    let Only::Variant(_, count) = only;
    (spent + first.count * 3 + second.count * 7 + count * 11).into()
}

pub fn a_where_clause_makes_a_capture_copy(a: u32, b: u32) -> u64 {
    fn second<T>(mut pair: (T, T)) -> T
    where
        (T, T): Copy,
    {
        let mut turn = || {
            let old = pair;
            pair = (old.1, old.0);
        };
        turn();
        pair.0
    }
    second((a, b)).into()
}

pub fn copy_under_another_name(a: u32, b: u32) -> u64 {
    use core::marker::Copy as Cp;
    use names::Twin;
    mod names {
        pub use std::clone::Clone as Twin;
    }
    #[derive(Twin, Cp)]
    struct Renamed(u32);
    let mut value = Renamed(a);
    let mut set = || {
        value.0 = b;
        value
    };
    (set().clone().0 + 3 * value.0).into()
}

#[derive(Clone)]
struct Late(u32);

const UNUSED: () = {
    impl Copy for Late {}
};

pub fn copy_from_within_a_const(a: u32, b: u32) -> u64 {
    let mut value = Late(a);
    let mut set = || {
        value.0 = b;
        value
    };
    (set().0 + 3 * value.0).into()
}

struct Reader<'a> {
    data: &'a [u32],
    count: u32,
}

impl<'a> Reader<'a> {
    fn first(&mut self) -> u32 {
        let at = |i: usize| self.data[i] + self.count;
        let nested = || (0..2).map(|i| self.data[i] * self.count).sum::<u32>();
        self.data = &self.data[1..];
        at(0) + 3 * nested()
    }

    fn getter(&self) -> impl Fn(usize) -> u32 + use<'a> {
        |i| self.data[i]
    }

    fn late(&mut self) -> u32 {
        let mut step = || {
            self.data = &self.data[1..];
            self.data[0]
        };
        step() + 5 * step()
    }
}

fn total(data: &[u32]) -> u32 {
    data.iter().sum()
}

pub fn references_are_followed_when_a_closure_is_made(a: u32, b: u32) -> u64 {
    let data = [a, b, 3, 4, 5, 6];
    let mut reader = Reader {
        data: &data,
        count: 2,
    };
    let getter = reader.getter();
    let read = reader.first() + 7 * reader.late() + 11 * getter(0);

    let outer = &mut reader;
    let passed = || total(outer.data);
    outer.data = &data;

    let (mut x, mut y) = (a, b);
    let held = &mut &mut x;
    let mut write = || **held += 9;
    *held = &mut y;
    write();
    (read + 13 * passed() + 17 * x + y).into()
}

pub fn patterns_follow_references_when_a_closure_is_made(a: u32, b: u32) -> u64 {
    let (first, second) = ((a, Some(1)), (b, None));
    let pair = &mut (&first, &a);
    let copied = || {
        let (_, &x) = *pair;
        x
    };
    let lent = || match *pair {
        (&(x, Some(0)), _) | (&(_, Some(x)), _) if x > 0 => x + 1,
        ((x, _), _) => *x,
    };
    *pair = (&second, &b);
    (copied() + 3 * lent()).into()
}
