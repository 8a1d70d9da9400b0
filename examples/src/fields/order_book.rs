//! Finance: matches a batch of limit orders against a book of the best few prices.

use core::cmp::Reverse;

use hls_runtime::hls;

const DEPTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Buy,
    Sell,
}

#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub side: Side,
    pub price: u16,
    pub quantity: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub volume: u32,
    pub last_price: Option<u16>,
    pub spread: Option<u16>,
}

/// Prices with their quantities, in the order of `K`. When it is full, the worst falls off.
struct Ladder<K> {
    levels: [Option<(K, u16)>; DEPTH],
}

impl<K: Copy + Ord> Ladder<K> {
    const EMPTY: Self = Self {
        levels: [None; DEPTH],
    };

    fn best(&self) -> Option<K> {
        self.levels[0].map(|(key, _)| key)
    }

    fn rest(&mut self, key: K, quantity: u16) {
        let is_behind = |level: &Option<(K, u16)>| level.is_none_or(|(other, _)| other > key);
        if quantity > 0
            && let Some(at) = self.levels.iter().position(is_behind)
        {
            self.levels[at..].rotate_right(1);
            self.levels[at] = Some((key, quantity));
        }
    }

    /// Trades at prices up to `limit`, and gives what is left of `wanted`.
    fn take(&mut self, limit: K, mut wanted: u16, mut on_trade: impl FnMut(K, u16)) -> u16 {
        while let [Some((key, available)), ..] = &mut self.levels
            && *key <= limit
            && wanted > 0
        {
            let traded = wanted.min(*available);
            on_trade(*key, traded);
            wanted -= traded;
            *available -= traded;
            if *available == 0 {
                self.levels.copy_within(1.., 0);
                *self.levels.last_mut().unwrap() = None;
            }
        }
        wanted
    }
}

#[hls]
pub fn order_book(orders: &[Order; 16]) -> Summary {
    let (mut bids, mut asks) = (Ladder::EMPTY, Ladder::EMPTY);
    let mut summary = Summary::default();
    let mut record = |price, quantity: u16| {
        summary.volume += u32::from(quantity);
        summary.last_price = Some(price);
    };
    for &Order {
        side,
        price,
        quantity,
    } in orders
    {
        match side {
            Side::Buy => bids.rest(Reverse(price), asks.take(price, quantity, &mut record)),
            Side::Sell => {
                let left = bids.take(Reverse(price), quantity, |Reverse(price), traded| {
                    record(price, traded)
                });
                asks.rest(price, left);
            }
        }
    }
    let spread = asks
        .best()
        .zip(bids.best())
        .map(|(ask, Reverse(bid))| ask - bid);
    Summary { spread, ..summary }
}

#[test]
fn a_large_order_walks_the_book() {
    let order = |side, price, quantity| Order {
        side,
        price,
        quantity,
    };
    let mut orders = [order(Side::Buy, 0, 0); 16];
    orders[..4].copy_from_slice(&[
        order(Side::Sell, 102, 10),
        order(Side::Sell, 101, 5),
        order(Side::Buy, 99, 7),
        order(Side::Buy, 103, 8),
    ]);
    let want = Summary {
        volume: 8,
        last_price: Some(102),
        spread: Some(3),
    };
    assert_eq!(order_book_hw::simulate(&orders).result, want);
}
