//! Games: the fewest knight moves between two squares, by flooding a bitboard.

use core::ops::{BitAnd, BitOr, Not};

use hls_runtime::hls;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board(pub u64);

macro_rules! forward {
    ($($name:ident::$method:ident),*) => {$(
        impl $name for Board {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

forward!(BitAnd::bitand, BitOr::bitor);

impl Not for Board {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Board {
    const EMPTY: Self = Self(0);

    fn square(index: u8) -> Self {
        Self(1 << (index % 64))
    }

    /// Every piece moved, without those that leave the board.
    fn shifted(self, (files, ranks): (i8, i8)) -> Self {
        let row = if files < 0 {
            u8::MAX << -files
        } else {
            u8::MAX >> files
        };
        let staying = self.0 & u64::from_ne_bytes([row; 8]);
        Self(match files + 8 * ranks {
            by @ 0.. => staying << by,
            by => staying >> by.unsigned_abs(),
        })
    }

    fn jumps(self) -> Self {
        let steps = [(1, 2), (2, 1)]
            .into_iter()
            .flat_map(|(x, y)| [(x, y), (-x, y), (x, -y), (-x, -y)]);
        steps
            .map(|step| self.shifted(step))
            .fold(Self::EMPTY, BitOr::bitor)
    }
}

#[hls]
pub fn knight_moves(from: u8, to: u8, blocked: Board) -> Option<usize> {
    let mut seen = Board::square(from);
    let mut waves = core::iter::successors(Some(seen), |wave| {
        let next = wave.jumps() & !(seen | blocked);
        seen = seen | next;
        (next != Board::EMPTY).then_some(next)
    });
    waves.position(|wave| wave & Board::square(to) != Board::EMPTY)
}

#[test]
fn crosses_the_board_in_six() {
    assert_eq!(
        knight_moves_hw::simulate(0, 63, Board::EMPTY).result,
        Some(6)
    );
    let fence = Board::square(10) | Board::square(17);
    assert_eq!(knight_moves_hw::simulate(0, 63, fence).result, None);
}
