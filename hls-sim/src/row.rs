//! Arrays as rows with named fields, for the code of a large machine.
//!
//! rustc checks `r.3.f7` several times as quickly as `r[103]`, for which it looks up a trait.

/// The items in a [`Row`].
pub const LENGTH: usize = 32;

macro_rules! row {
    ($($field:ident)*) => {
        pub struct Row<T> {
            $(pub $field: T,)*
        }

        impl<T> Row<T> {
            fn new([$($field,)*]: [T; LENGTH]) -> Self {
                Self { $($field,)* }
            }

            fn into_items(self) -> [T; LENGTH] {
                [$(self.$field,)*]
            }
        }
    };
}

row!(
    f0 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 f13 f14 f15
    f16 f17 f18 f19 f20 f21 f22 f23 f24 f25 f26 f27 f28 f29 f30 f31
);

/// The last row is filled up with zeros.
pub fn cut(items: &[u64]) -> Vec<Row<u64>> {
    let row = |chunk: &[u64]| {
        let mut full = [0; LENGTH];
        full[..chunk.len()].copy_from_slice(chunk);
        Row::new(full)
    };
    items.chunks(LENGTH).map(row).collect()
}

/// The reverse of [`cut`].
pub fn join(rows: Vec<Row<u64>>, items: &mut [u64]) {
    for (row, chunk) in rows.into_iter().zip(items.chunks_mut(LENGTH)) {
        chunk.copy_from_slice(&row.into_items()[..chunk.len()]);
    }
}

pub fn zeros(rows: usize) -> Vec<Row<u128>> {
    (0..rows).map(|_| Row::new([0; LENGTH])).collect()
}
