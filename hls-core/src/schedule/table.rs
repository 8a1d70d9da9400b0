//! Which ports and operators are taken in which cycle.

use super::resources::{Demand, Load, Pool};

/// How the uses of one pass through a block meet those of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Never,
    /// Passes are exactly this far apart, so cycles count modulo it.
    Exactly(u32),
    /// Passes are this far apart or more, so all uses of one port lie within so many cycles.
    AtLeast(u32),
}

#[derive(Clone, Copy, Default)]
struct Row {
    taken: Load,
    /// For a read and for a write: how many rows from this one on are known to be full.
    full: [u32; 2],
}

/// One port's uses under [`Overlap::AtLeast`].
#[derive(Clone)]
struct Window {
    port: u32,
    /// Ascending.
    cycles: Vec<u32>,
}

#[derive(Clone, Default)]
struct Column {
    rows: Vec<Row>,
    /// Turns on writing ports that no write will need.
    spare: u32,
    /// Those that are not full.
    windows: Vec<Window>,
    opened: u32,
}

pub struct Table<'a> {
    pools: &'a [Pool],
    overlap: Overlap,
    columns: Vec<Column>,
}

impl<'a> Table<'a> {
    pub fn new(pools: &'a [Pool], loads: &[(usize, Load)], overlap: Overlap) -> Self {
        let mut columns = vec![Column::default(); pools.len()];
        for &(pool, load) in loads {
            columns[pool].spare = match overlap {
                Overlap::Exactly(n) => {
                    (pools[pool].writers.saturating_mul(n)).saturating_sub(load.writes)
                }
                _ => u32::MAX,
            };
        }
        Self {
            pools,
            overlap,
            columns,
        }
    }

    /// Takes the first free turn from `earliest` on, and gives its cycle and port.
    pub fn take(&mut self, demand: Demand, earliest: u32) -> Option<(u32, u32)> {
        let (pool, column) = (self.pools[demand.pool], &mut self.columns[demand.pool]);
        match self.overlap {
            Overlap::Never => column.take_row(pool, demand.writes, earliest, u32::MAX),
            Overlap::Exactly(n) => column.take_row(pool, demand.writes, earliest, n),
            Overlap::AtLeast(n) => column.take_window(pool, earliest, n),
        }
    }
}

impl Column {
    fn take_row(&mut self, pool: Pool, writes: bool, from: u32, period: u32) -> Option<(u32, u32)> {
        let kind = usize::from(writes);
        let read_only = pool.total - pool.writers;
        let mut passed = Vec::new();
        let mut cycle = from;
        let index = loop {
            if cycle - from >= period || pool.total == 0 {
                return None;
            }
            let index = (cycle % period) as usize;
            if self.rows.len() <= index {
                self.rows.resize(index + 1, Row::default());
            }
            let Row { taken, full } = self.rows[index];
            let fits = match writes {
                true => taken.writes < pool.writers,
                false => taken.reads < pool.readers && (taken.reads < read_only || self.spare > 0),
            };
            if fits && taken.reads + taken.writes < pool.total {
                break index;
            }
            passed.push((index, cycle));
            cycle += full[kind].max(1);
        };
        for (index, at) in passed {
            self.rows[index].full[kind] = cycle - at;
        }
        let taken = &mut self.rows[index].taken;
        if writes {
            taken.writes += 1;
            return Some((cycle, taken.writes - 1));
        }
        self.spare -= u32::from(taken.reads >= read_only);
        taken.reads += 1;
        Some((cycle, pool.total - taken.reads))
    }

    fn take_window(&mut self, pool: Pool, earliest: u32, span: u32) -> Option<(u32, u32)> {
        let turns = self.windows.iter().enumerate();
        let best = turns
            .filter_map(|(index, window)| Some((window.first_free(earliest, span)?, index)))
            .min();
        // The ports of a limited pool are there anyway; any other costs area.
        let opens = self.opened < pool.total
            && best.is_none_or(|(cycle, _)| cycle > earliest && pool != Pool::UNLIMITED);
        let (cycle, index) = if opens {
            self.windows.push(Window {
                port: self.opened,
                cycles: Vec::new(),
            });
            self.opened += 1;
            (earliest, self.windows.len() - 1)
        } else {
            best?
        };
        let Window { port, cycles } = &mut self.windows[index];
        let port = *port;
        cycles.insert(cycles.partition_point(|&taken| taken < cycle), cycle);
        if cycles.len() == span as usize {
            self.windows.remove(index);
        }
        Some((cycle, port))
    }
}

impl Window {
    fn first_free(&self, earliest: u32, span: u32) -> Option<u32> {
        let (first, last) = (self.cycles[0], self.cycles[self.cycles.len() - 1]);
        let mut cycle = earliest.max((last + 1).saturating_sub(span));
        if (first..=last).contains(&cycle) && (last - first) as usize + 1 == self.cycles.len() {
            cycle = last + 1;
        }
        while self.cycles.binary_search(&cycle).is_ok() {
            cycle += 1;
        }
        (cycle < first.saturating_add(span)).then_some(cycle)
    }
}
