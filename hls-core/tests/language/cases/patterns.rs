//! Patterns, binding modes, destructuring assignment and what closures capture.

#[derive(Clone, Copy, PartialEq, Eq)]
struct Cell {
    row: u8,
    column: u8,
}

const ORIGIN: Cell = Cell { row: 0, column: 0 };

#[derive(Clone, Copy)]
enum Shape {
    Dot(Cell),
    Line(Cell, Cell, u8),
    Empty,
}

impl Shape {
    const LIMIT: u8 = 30;

    fn new(a: u32, b: u32) -> Self {
        let cell = Cell {
            row: a as u8,
            column: b as u8,
        };
        match a % 3 {
            0 => Self::Dot(cell),
            1 => Self::Line(cell, ORIGIN, b as u8),
            _ => Self::Empty,
        }
    }
}

pub fn binding_modes(a: u32, b: u32) -> u64 {
    let mut shapes = [Shape::new(a, b), Shape::new(b, a)];
    for shape in &mut shapes {
        match shape {
            Shape::Dot(Cell { row, .. }) | Shape::Line(.., row) if *row > 0 => *row -= 1,
            &mut Shape::Line(ref mut from, to, _) => from.row = to.column,
            _ => {}
        }
    }
    let score = |shape: &&Shape| match shape {
        Shape::Dot(ORIGIN) => 1,
        Shape::Dot(
            cell @ Cell {
                row: ..Shape::LIMIT,
                ..
            },
        ) => 2 + cell.row as u64,
        Shape::Line(Cell { row, column: 1 | 2 }, ..) => 50 + *row as u64,
        Shape::Line(_, _, width @ (3.. | 0)) => 100 + *width as u64,
        _ => 7,
    };
    score(&&shapes[0]) * 1000 + score(&&shapes[1])
}

pub fn slices_and_ranges(a: u32, b: u32) -> u64 {
    let bytes = [a as u8, b as u8, b'c', 4];
    let [first, middle @ .., _] = bytes;
    let kind = match &bytes[..b as usize % 5] {
        [] => 0,
        b"\x01\x02" => 1,
        [only] => *only as u64,
        [_, rest @ .., last] => rest.len() as u64 + *last as u64,
    };
    let sign = match a as i32 - 7 {
        i32::MIN..=-7 => 1,
        -6 => 2,
        -5..1 => 3,
        _ => 4,
    };
    let letter = matches!(first as char, 'a'..='z' | '&');
    kind * 10_000 + sign * 1000 + middle[1] as u64 + letter as u64
}

pub fn chains(a: u32, b: u32) -> u64 {
    let mut rest = Some((a, b));
    let mut steps = 0;
    while let Some((x, y)) = rest
        && let Some(left) = x.checked_sub(y + 50)
        && left != 3
    {
        rest = Some((left, y));
        steps += 1;
    }
    if let Some((0, y) | (y, 3)) = rest
        && y < 9
    {
        steps + 100
    } else {
        steps
    }
}

pub fn destructuring_assignment(a: u32, b: u32) -> u64 {
    let (mut x, mut y, mut list, mut cell) = (a, b, [0; 3], ORIGIN);
    (x, y) = (y, x + y);
    [list[2], _, list[0]] = [x, 1, y];
    (list[1], ..) = (5, 6, 7);
    Cell {
        row: cell.column,
        ..
    } = Cell {
        row: a as u8,
        column: 1,
    };
    _ = x;
    (x + list[0] * 3 + list[1] + list[2] * 7 + cell.column as u32).into()
}

struct Account {
    balance: u32,
    history: [u32; 2],
}

impl Account {
    fn viewer(&self) -> impl Fn(usize) -> u32 + '_ {
        |at| self.history[at] + self.balance
    }
}

fn consume(account: Account) -> u32 {
    account.balance
}

fn later(account: Account) -> impl FnOnce() -> u32 {
    || consume(account)
}

fn repeat(times: u32, step: &mut impl FnMut(u32)) {
    for i in 0..times {
        step(i);
    }
}

pub fn disjoint_captures(a: u32, b: u32) -> u64 {
    let mut account = Account {
        balance: a,
        history: [b, 1],
    };
    let mut note = |i| account.history[1] += i;
    account.balance += 5;
    repeat(b & 3, &mut note);
    let mut private = move || {
        account.balance += 1;
        account.balance
    };
    let copies = private() + private();
    let (first, second) = ((a, 1), (b, 2));
    let mut chosen = &first;
    let peek = || chosen.0;
    chosen = &second;
    let viewed = account.viewer()(1);
    (copies + viewed * 3 + peek() * 5 + chosen.1 + later(account)()).into()
}

pub fn nested_closures(a: u32, b: u32) -> u64 {
    let mut total = 0u64;
    let weights = [a, b, 3];
    let mut outer = |scale: u32| {
        let mut inner = |at: usize| {
            if at == 1 && b > 100 {
                return;
            }
            total += u64::from(weights[at] * scale);
        };
        (0..3).for_each(&mut inner);
        inner(0);
    };
    outer(2);
    outer(a);
    let curried = |x: u32| move |y: u32| x * 2 + y + b;
    total + u64::from(curried(a)(1))
}

pub fn open_ranges_in_slices(a: u32, b: u32) -> u64 {
    let ends = [..=a, ..=b];
    let kind = match [a, b] {
        [..=7, ..3] => 1,
        [..=7, ..] => 2,
        [_, ..32 | 255] => 3,
        _ => 4,
    };
    kind + 10 * matches!([b, a], [..=2, _]) as u64 + 100 * ends[1].end as u64
}

pub fn alternatives_side_by_side(a: u32, b: u32) -> u64 {
    let (pair, mut seen) = ((a, b), 0u64);
    let mut note = |x: u32, y: u32| {
        seen = seen.wrapping_mul(31) ^ u64::from(x * 2 + y);
        false
    };
    match (pair, Some(pair), [pair; 2]) {
        ((x, _) | (_, x), Some((y, _) | (_, y)), _) if note(x, y) => {}
        (_, Some((x, 2) | (x, 3)), [(y, _) | (_, y), _]) if note(x, y) => {}
        (_, Some((x, 0..=2 | 30..40)), [(y, _) | (_, y), _]) if note(x, y) => {}
        (.., [(x, _) | (_, x), .., (y, _) | (_, y)]) if note(x, y) => {}
        (_, Some((x, _) | (_, x)), [(y, _) | (_, y), _]) => _ = note(x, y),
        _ => {}
    }
    seen
}
