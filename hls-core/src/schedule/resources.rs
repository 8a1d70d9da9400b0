//! The ports and operators that instructions compete for, and what using one costs in time.

use crate::device::{self, Arrival, Factor, Picos, Storage};
use crate::ir::{Cfg, Def, Function, Mem, MemoryKind, MemoryPort, Op, Unit, Value};
use crate::options::{Calls, Options};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

/// A set of like ports or operators. The first `writers` write, and the last `readers` read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pool {
    pub writers: u32,
    pub readers: u32,
    pub total: u32,
}

impl Pool {
    const MANY: u32 = 1 << 20;
    pub const UNLIMITED: Self = Self::symmetric(Self::MANY);

    pub const fn symmetric(total: u32) -> Self {
        Self {
            writers: total,
            readers: total,
            total,
        }
    }

    pub fn port(self, index: u32) -> MemoryPort {
        MemoryPort {
            reads: index >= self.total - self.readers,
            writes: index < self.writers,
        }
    }

    /// The fewest cycles that take this load.
    pub fn cycles(self, load: Load) -> u32 {
        let each = |uses: u32, ports: u32| uses.div_ceil(ports.max(1));
        each(load.reads, self.readers)
            .max(each(load.writes, self.writers))
            .max(each(load.reads + load.writes, self.total))
    }
}

/// How often a pool is used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    pub reads: u32,
    pub writes: u32,
}

/// One use of a pool. An operator counts as read.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub pool: usize,
    pub writes: bool,
}

/// Multiplications of one class take turns on an operator without making it any larger.
pub type Class = (u32, [(bool, u32); 2]);

pub fn class(function: &Function, value: Value) -> Option<Class> {
    let Def::Op(Op::Mul, operands) = function.def(value) else {
        return None;
    };
    let shape = |index: usize| {
        let Factor { bits, signed } = Factor::of(function, operands[index]);
        (signed, bits.div_ceil(device::DSP_WIDTH))
    };
    Some((function.width(value), [shape(0), shape(1)]))
}

/// What the whole function has to work with.
pub struct Resources {
    /// One for each memory, and then the multipliers.
    pub pools: Vec<Pool>,
    storage: IndexVec<Mem, Storage>,
    /// The time between an access's operands and the clock edge.
    pub setup: IndexVec<Mem, Picos>,
    /// The pool of each multiplication that the schedule must find a turn for.
    pub pooled: FxHashMap<Value, usize>,
    /// The delay of the choice in front of a pooled multiplier.
    turn: Picos,
    /// The steps of dividers that share an operator.
    pub dividers: FxHashMap<Value, Unit>,
    pub accesses: IndexVec<Mem, Load>,
    may_stall: bool,
}

impl Resources {
    /// Locals and ROMs start with unlimited ports.
    pub fn new(function: &Function, cfg: &Cfg, options: &Options) -> Self {
        let count = function.memories.len();
        let mut this = Self {
            pools: vec![Pool::UNLIMITED; count],
            storage: index_vec![Storage::Block; count],
            setup: index_vec![0; count],
            pooled: FxHashMap::default(),
            turn: 0,
            dividers: share_dividers(function, cfg, options.dividers),
            accesses: index_vec![Load::default(); count],
            may_stall: function.memories.iter().any(|memory| memory.is_stream()),
        };
        let mut products = Vec::new();
        for value in function.instructions(&cfg.order) {
            match *function.def(value) {
                Def::Load { mem, .. } => this.accesses[mem].reads += 1,
                Def::Store { mem, .. } => this.accesses[mem].writes += 1,
                _ => products.extend(class(function, value).map(|class| (value, class))),
            }
        }
        for (mem, memory) in function.memories.iter_enumerated() {
            let pool = match memory.kind {
                MemoryKind::Argument => Pool::symmetric(2),
                MemoryKind::Input | MemoryKind::Output => Pool::symmetric(1),
                MemoryKind::Local | MemoryKind::Rom(_) => Pool::UNLIMITED,
            };
            this.set_ports(function, mem, pool);
        }
        this.pool_multipliers(function, &products, options);
        this
    }

    pub fn set_ports(&mut self, function: &Function, mem: Mem, pool: Pool) {
        let (writers, ways) = match pool {
            Pool::UNLIMITED => (1, 2),
            _ => (pool.writers, pool.cycles(self.accesses[mem])),
        };
        let writers = writers.min(self.accesses[mem].writes);
        self.pools[mem.index()] = pool;
        self.storage[mem] = Storage::of(&function.memories[mem], writers as usize);
        self.setup[mem] = self.storage[mem].setup() + device::mux_delay(ways as usize);
    }

    /// When the result of `load` settles.
    pub fn loaded(&self, function: &Function, load: Value) -> Arrival {
        let Def::Load { mem, guard, .. } = *function.def(load) else {
            return Arrival::REGISTER;
        };
        let word = self.storage[mem].read();
        let kept_in_stalls = self.may_stall && !function.memories[mem].is_stream();
        match function.as_const(guard) {
            Some(_) if !kept_in_stalls => word,
            _ => Arrival::gate(&[word, Arrival::REGISTER]),
        }
    }

    /// The delay of the choice in front of the operator of `value`, if that is shared.
    pub fn choice(&self, value: Value) -> Picos {
        match self.pooled.contains_key(&value) {
            true => self.turn,
            false if self.dividers.contains_key(&value) => device::mux_delay(4),
            false => 0,
        }
    }

    fn pool_multipliers(
        &mut self,
        function: &Function,
        products: &[(Value, Class)],
        options: &Options,
    ) {
        let count = products.len() as u32;
        let limit = options.multipliers.filter(|&limit| limit < count);
        let ways = match (function.interface.calls, limit) {
            (Calls::Every(n @ 2..), _) => n.min(count),
            (_, Some(limit)) => count.div_ceil(limit.max(1)),
            _ => return,
        };
        self.turn = device::mux_delay(ways as usize);
        let mut pools = FxHashMap::default();
        for &(value, class) in products {
            let alone = device::arrival(function, value, |_| Arrival::REGISTER);
            if limit.is_none() && alone.time + self.turn > device::budget(options.clock_mhz) {
                continue;
            }
            let key = limit.is_none().then_some(class);
            let pool = *pools.entry(key).or_insert_with(|| {
                self.pools
                    .push(limit.map_or(Pool::UNLIMITED, Pool::symmetric));
                self.pools.len() - 1
            });
            self.pooled.insert(value, pool);
        }
    }
}

/// Deals the divider loops into `limit` groups. The nth subtraction or comparison of each loop in a
/// group is one operator.
fn share_dividers(function: &Function, cfg: &Cfg, limit: Option<u32>) -> FxHashMap<Value, Unit> {
    let blocks = cfg.order.iter().map(|&block| &function.blocks[block]);
    let loops: Vec<_> = blocks
        .filter(|data| data.header.is_some_and(|info| info.divider))
        .collect();
    let mut shared = FxHashMap::default();
    let Some(limit) = limit.filter(|&limit| 0 < limit && (limit as usize) < loops.len()) else {
        return shared;
    };
    let mut units = FxHashMap::default();
    for (index, data) in loops.iter().enumerate() {
        let steps = data.body.iter().filter_map(|&v| match function.def(v) {
            Def::Op(op @ (Op::Sub | Op::LtU), operands)
                if operands.iter().all(|&x| function.as_const(x).is_none()) =>
            {
                Some((v, *op))
            }
            _ => None,
        });
        // Counting both kinds together orders the operators, so that no chain leads back to one.
        for (position, (value, op)) in steps.enumerate() {
            let fresh = Unit::from_usize(units.len());
            let key = (index % limit as usize, position, op);
            shared.insert(value, *units.entry(key).or_insert(fresh));
        }
    }
    shared
}
