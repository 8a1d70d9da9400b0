//! Says what limits a loop, and why a constraint can't be met and what would work.

use super::graph::{CONTROL, Kind};
use super::modulo::Obstacle;
use super::place::Placer;
use super::resources::Resources;
use super::{Limit, Setting, least_that_works};
use crate::device::{self, Arrival};
use crate::diagnostic::{Diagnostic, Pos};
use crate::ir::{Def, Function, LoopInfo, Mem, Op, Value};
use crate::options::{Calls, Options};

pub fn limit(placer: Placer, obstacle: &Obstacle) -> Limit {
    let graph = placer.graph;
    let nodes = match *obstacle {
        Obstacle::Recurrence(ref nodes) => nodes,
        Obstacle::Pool(pool) => return pool_limit(placer, pool),
    };
    let of_kind = |wanted: fn(Kind) -> bool| {
        let nodes = nodes.iter().map(|&node| &graph.nodes[node]);
        nodes.filter(move |node| wanted(node.kind))
    };
    let params = of_kind(|kind| kind == Kind::Param);
    let names = params.filter_map(|node| placer.function.values[node.values[0]].name.as_deref());
    let mut variables: Vec<String> = names.map(String::from).collect();
    variables.sort();
    variables.dedup();
    let written = nodes.iter().find_map(|&node| match graph.nodes[node].kind {
        Kind::Store(mem) => Some(mem),
        _ => None,
    });
    let working = |&node: &usize| graph.nodes[node].kind != Kind::Param;
    Limit::Recurrence {
        variables,
        memory: written,
        exit: of_kind(|kind| kind == Kind::Exit).next().is_some(),
        places: graph.places(nodes.iter().copied().filter(working)),
    }
}

fn pool_limit(placer: Placer, pool: usize) -> Limit {
    let graph = placer.graph;
    let places = graph.places(graph.users_of(pool));
    let (uses, ports) = (
        graph.users_of(pool).count() as u32,
        placer.resources.pools[pool],
    );
    if pool >= placer.function.memories.len() {
        return Limit::Multipliers {
            operations: uses,
            units: ports.total,
            places,
        };
    }
    let writes = graph
        .users_of(pool)
        .filter(|&n| graph.nodes[n].writes())
        .count() as u32;
    let kinds = [
        (writes, ports.writers),
        (uses - writes, ports.readers),
        (uses, ports.total),
    ];
    let tightest = kinds
        .into_iter()
        .max_by_key(|&(uses, ports)| uses.div_ceil(ports.max(1)));
    let (accesses, ports) = tightest.unwrap_or_default();
    Limit::Ports {
        memory: Mem::from_usize(pool),
        accesses,
        ports,
        places,
    }
}

fn lines(places: &[Pos]) -> String {
    let numbers: Vec<String> = places
        .iter()
        .take(8)
        .map(|pos| pos.line.to_string())
        .collect();
    match numbers.len() {
        0 => String::new(),
        1 => format!(" (line {})", numbers[0]),
        _ => format!(" (lines {})", numbers.join(", ")),
    }
}

/// The limit in words, for one `pass`: an iteration or a call.
fn cause(function: &Function, limit: &Limit, pass: &str) -> String {
    let name = |mem: Mem| &function.memories[mem].name;
    let plural = |count: u32| if count == 1 { "" } else { "s" };
    match limit {
        Limit::Nothing | Limit::Hint => String::new(),
        Limit::Ports {
            memory,
            accesses,
            ports,
            places,
        } => format!(
            "{pass} makes {accesses} accesses to the RAM `{}`{}, through {ports} port{}",
            name(*memory),
            lines(places),
            plural(*ports),
        ),
        Limit::Multipliers {
            operations,
            units,
            places,
        } => format!(
            "{pass} makes {operations} multiplication{}{}, on {units} multiplier{}",
            plural(*operations),
            lines(places),
            plural(*units),
        ),
        Limit::Recurrence {
            variables,
            memory,
            exit,
            places,
        } => {
            let through = match (variables.first(), memory) {
                (_, Some(mem)) => format!("an access to `{}`", name(*mem)),
                _ if *exit => "the exit test".to_owned(),
                (Some(_), _) => format!("`{}`", variables.join("`, `")),
                (None, _) => "a result".to_owned(),
            };
            format!(
                "a recurrence makes {pass} wait for {through} of the one before{}",
                lines(places)
            )
        }
    }
}

pub fn hint_unmet(function: &Function, info: LoopInfo, works: u32, limit: &Limit) -> Diagnostic {
    let asked = info.interval.unwrap_or(1);
    let cause = cause(function, limit, "each iteration");
    Diagnostic::new(
        info.pos,
        format!("`hint::ii({asked})` can't be met: {cause}"),
        format!("use `hint::ii({works})`, or remove the hint"),
    )
}

/// The error for a pool that has no turn left for some node.
pub fn crowded(setting: &Setting, placer: Placer, pool: usize) -> Diagnostic {
    let function = setting.function;
    let cause = cause(function, &pool_limit(placer, pool), "each call");
    let every = match function.interface.calls {
        Calls::Every(every) => Some(every),
        _ => None,
    };
    let least = (placer.graph.loads.iter())
        .map(|&(pool, load)| placer.resources.pools[pool].cycles(load))
        .max();
    let slower = every
        .filter(|_| placer.resources.pools[pool].total > 0)
        .and_then(|every| {
            least_that_works(least.unwrap_or(1).max(every + 1), |n| {
                placer.place_calls(n).ok()
            })
        });
    let mut remedies = Vec::from_iter(slower.map(|(n, _)| format!("`ii = {n}`")));
    let mut asked = format!("ii = {}", every.unwrap_or(1));
    if pool >= function.memories.len() {
        let limit = setting.options.multipliers.unwrap_or(0);
        asked = format!("multipliers = {limit}");
        let enough = least_that_works(limit + 1, |n| has_enough(setting, placer, pool, n));
        remedies.extend(enough.map(|(n, ())| format!("`multipliers = {n}`")));
    }
    Diagnostic::new(
        function.pos,
        format!("`{asked}` can't be met: {cause}"),
        format!("use {}", remedies.join(" or ")),
    )
}

fn has_enough(setting: &Setting, placer: Placer, pool: usize, count: u32) -> Option<()> {
    let options = Options {
        multipliers: Some(count),
        ..setting.options.clone()
    };
    let resources = &Resources::new(setting.function, &setting.cfg, &options);
    let every = match setting.function.interface.calls {
        _ if count as usize >= placer.resources.pooled.len() => return Some(()),
        Calls::Sequential => return Some(()),
        Calls::Combinational => 1,
        Calls::Every(every) => every,
    };
    let placer = Placer {
        resources,
        ..placer
    };
    match placer.place_calls(every) {
        Err(crowded) if crowded.pool == pool => None,
        _ => Some(()),
    }
}

pub fn no_division_is_left(setting: &Setting) -> Result<(), Diagnostic> {
    let mut values = setting.instructions().map(|v| &setting.function.values[v]);
    match values.find(|data| matches!(data.def, Def::Op(Op::Div | Op::Rem, _))) {
        None => Ok(()),
        Some(data) => Err(Diagnostic::new(
            data.pos,
            "no divider could be proved for this division",
            "write it as a loop of shifts and subtractions, and report this as a bug",
        )),
    }
}

/// Refuses a clock that some operator, or the control, misses even between registers.
pub fn operators_meet_clock(setting: &Setting, resources: &Resources) -> Result<(), Diagnostic> {
    let (function, asked) = (setting.function, setting.options.clock_mhz);

    let alone = |value: Value| match *function.def(value) {
        Def::Load { .. } => resources.loaded(function, value).time,
        Def::Store { mem, .. } => Arrival::REGISTER.time + resources.setup[mem],
        _ => device::arrival(function, value, |_| Arrival::REGISTER).time + resources.choice(value),
    };
    let operators = setting
        .instructions()
        .map(|value| (alone(value), Some(value)));
    let (time, value) = operators.fold((Arrival::REGISTER.time + CONTROL, None), Ord::max);
    let works = device::clock_mhz(time);
    if works >= asked || function.interface.calls == Calls::Combinational {
        return Ok(());
    }
    let what = value.map_or("choosing the next state".into(), |it| title(function, it));
    let (how, or) = match value.map_or(0, |value| resources.choice(value)) {
        0 => ("on its own", ""),
        _ => ("on an operator that it shares", ", or allow more operators"),
    };
    let pos = value.map(|value| function.values[value].pos);
    Err(Diagnostic::new(
        pos.filter(|pos| pos.line > 0).unwrap_or(function.pos),
        format!(
            "`clock_mhz = {asked}` can't be met: {what} takes {:.1} ns {how}",
            1e3 / works
        ),
        format!("use `clock_mhz = {}` or less{or}", works.floor()),
    ))
}

fn title(function: &Function, value: Value) -> String {
    let width = function.width(value);
    match function.def(value) {
        Def::Op(op, operands) => {
            let width = width.max(function.width(operands[0]));
            format!("this {width}-bit {}", noun(*op))
        }
        Def::Store { .. } => "this write".into(),
        _ => format!("this {width}-bit read of a block RAM"),
    }
}

fn noun(op: Op) -> &'static str {
    match op {
        Op::Add => "addition",
        Op::Sub => "subtraction",
        Op::Mul => "multiplication",
        Op::Div | Op::Rem => "division",
        Op::Shl | Op::ShrU | Op::ShrS => "shift",
        Op::Eq | Op::LtU | Op::LtS => "comparison",
        Op::Mux => "selection",
        _ => "logic operation",
    }
}
