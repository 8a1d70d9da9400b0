//! Which place an expression means, and in which order its parts are evaluated.

use std::cell::Cell;

pub fn assigning_a_reference_starts_on_the_left(a: u32, b: u32) -> u64 {
    let pairs = [a % 4, b % 4, 3, 1];
    let (mut next, mut sums) = (pairs.iter(), [0u32; 4]);
    sums[*next.next().unwrap() as usize] += next.next().unwrap();
    sums[*next.next().unwrap() as usize] += *next.next().unwrap() * 2;
    sums.iter().fold(0, |all, &sum| all * 16 + u64::from(sum))
}

struct Reader<'a> {
    row: &'a [u32; 2],
    next: &'a [u32; 2],
}

impl Reader<'_> {
    fn advance(&mut self) -> usize {
        self.row = self.next;
        1
    }

    fn read(&mut self) -> u32 {
        self.row[self.advance()]
    }
}

pub fn an_index_may_change_the_reference(a: u32, b: u32) -> u64 {
    let (first, second) = ([[a, a + 1]; 2], [[b, b + 2]; 2]);
    let (row, next) = (&first[0], &second[0]);
    let (mut grid, mut rows) = (&first, [row, row]);
    let nested = grid[a as usize & 1][{
        grid = &second;
        1
    }];
    let listed = rows[1][{
        rows[1] = next;
        0
    }];
    (Reader { row, next }.read() + nested * 3 + listed * 7).into()
}

fn bumped(cell: &Cell<u32>, by: u32) -> u32 {
    cell.set(cell.get() + by);
    cell.get()
}

pub fn cells_in_temporaries(a: u32, b: u32) -> u64 {
    const START: Cell<u32> = Cell::new(3);
    START.set(9);
    (bumped(&Cell::new(1), a) * 7 + bumped(&START, b)).into()
}

pub fn sorted_references_keep_their_places(a: u32, _: u32) -> u64 {
    let mut keys: [u32; 40] = core::array::from_fn(|i| (i as u32 * 7 + a) % 3);
    let mut sorted = keys.each_mut();
    sorted.sort_unstable();
    for (rank, key) in (0..).zip(sorted) {
        *key = rank;
    }
    let mix = |all: u64, &key: &u32| all.rotate_left(5) ^ u64::from(key);
    keys.iter().fold(0, mix)
}

pub fn literals_outlive_their_statement(a: u32, b: u32) -> u64 {
    let (cell, zeros): (&Option<Cell<u32>>, &[u32; 70_000]);
    cell = &None;
    zeros = &[0; 70_000];
    let (later, last) = (Some(Cell::new(a)), [a, b]);
    (cell.as_ref().or(later.as_ref()).map_or(9, Cell::get)
        + u32::from(cell.is_some())
        + zeros[1]
        + last[0])
        .into()
}

pub fn constants_outlive_their_statement(a: u32, b: u32) -> u64 {
    use core::cell::Cell;
    const NONE: Option<Cell<u32>> = None;
    const PAIR: (u32, Option<Cell<u32>>) = (5, None);
    const ROW: (u32, u32) = (3, 4);
    let (none, first, nested, rows, sums);
    none = &NONE;
    let other = Some(Cell::new(a));
    first = &PAIR.0;
    let pair = (a, b);
    nested = &(PAIR, [NONE; 2]);
    rows = &[ROW; 70_000];
    let more = [pair; 4];
    sums = &[1u32 + 1; 70_000];
    let last = [b; 4];
    let at = a as usize % 4;
    none.is_some() as u64 + (first + nested.0.0 * 2 + rows[at].1 * 16 + sums[at] * 256) as u64
}

pub fn a_temporary_that_is_known_in_the_first_trip(a: u32, b: u32) -> u64 {
    let mut sum = 0;
    for i in 0..4 {
        match i % 2 {
            0 => {
                let mut long = [a; 40];
                long[39] = b;
                let mut short = [0; 20];
                for k in 0..b % 8 {
                    short[(k + a % 4) as usize] += k;
                }
                sum += long[39] + short[3];
            }
            _ => sum += 1,
        }
    }
    sum.into()
}

pub fn two_views_lead_to_elements_of_one_array(a: u32, b: u32) -> u64 {
    let mut rows = [[1, 2], [3, 4]];
    let at = b as usize % 3;
    let cells: &mut [u32] = match a % 3 {
        0 => rows.as_flattened_mut(),
        1 => &mut rows[1],
        _ => core::slice::from_mut(&mut rows[0][1]),
    };
    let read = cells.get(at).map_or(0, |it| *it);
    if let Some(cell) = cells.get_mut(at) {
        *cell = 9;
    }
    let digits = rows.as_flattened().iter();
    digits.fold(read, |sum, digit| sum * 10 + digit).into()
}
