//! Random functions in the form that reaches the scheduler: hyperblocks, loops with several exits,
//! guarded accesses and streams.

use fastrand::Rng;

const WIDTHS: [u32; 7] = [1, 3, 8, 8, 16, 33, 70];

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Memories,
    Streams,
    /// `comb` or `ii = n`: one block and no stores.
    Straight,
    Clockless,
}

struct Generator {
    rng: Rng,
    style: Style,
    text: String,
    /// The values that dominate the end of the text, with their widths.
    pool: Vec<(String, u32)>,
    values: usize,
    blocks: usize,
}

/// The text of a function whose calls all end soon.
pub fn function(seed: u64) -> String {
    use Style::*;
    let style = [
        Memories, Streams, Memories, Streams, Memories, Straight, Streams, Clockless,
    ];
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        style: style[seed as usize % style.len()],
        text: String::new(),
        pool: [("arg0", 8), ("arg1", 70), ("arg2", 16)]
            .map(|(name, width)| (name.into(), width))
            .into(),
        values: 0,
        blocks: 0,
    };
    generator.whole();
    generator.text
}

impl Generator {
    fn line(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
    }

    fn whole(&mut self) {
        self.line(
            "function random\nvalue x 8 70\ninout y 16\nresult 70 8\ncheck first\ncheck second",
        );
        self.line("rom table 8 x 8 = 3 200 17 0 99 255 4");
        if self.style == Style::Straight {
            let interval = self.rng.u32(1..4);
            self.line(&format!("every {interval}"));
        }
        if self.style != Style::Clockless {
            self.line("ref a m1\nram a 6 x 8 16");
        }
        let branches = matches!(self.style, Style::Memories | Style::Streams);
        if branches {
            self.line("mut b m2\nram b 8 x 16\nlocal c 8 x 8");
        }
        if self.style == Style::Streams {
            self.line("stream rx m4\ninput rx 1 x 8 3 1\nstream ry m5\ninput ry 1 x 16 1");
            self.line("stream tx m6\noutput tx 1 x 8 3 1\nstream ty m7\noutput ty 1 x 16 1");
        }
        self.line("block b0");
        if branches {
            let (fill, after) = (self.block(), self.block());
            self.line(&format!(
                "goto {fill} 0:3\nloop {fill} k:3\nword:8 = zext k\nstore m3 k word"
            ));
            self.line("onward:3 = add k 1:3\nfilling:1 = ltu k 7:3");
            self.line(&format!(
                "goto {fill} onward if filling\ngoto {after}\nblock {after}"
            ));
            (0..self.rng.u32(1..3)).for_each(|_| self.region(2));
        } else {
            (0..3).for_each(|_| self.body());
        }
        self.body();
        let (failure, results) = (self.rare(), self.results());
        self.line(&format!("panic 2:16 if {failure}\nreturn {results}"));
    }

    fn block(&mut self) -> String {
        self.blocks += 1;
        format!("b{}", self.blocks)
    }

    fn name(&mut self, width: u32) -> String {
        self.values += 1;
        self.pool.push((format!("n{}", self.values), width));
        format!("n{}", self.values)
    }

    fn define(&mut self, width: u32, logic: &str) -> String {
        let name = self.name(width);
        self.line(&format!("{name}:{width} = {logic}"));
        name
    }

    fn width(&mut self) -> u32 {
        WIDTHS[self.rng.usize(..WIDTHS.len())]
    }

    /// A value of this width, most likely a recent one.
    fn pick(&mut self, width: u32) -> String {
        if self.rng.u8(..12) == 0 {
            return format!("{}:{width}", self.rng.u128(..) & hls_core::ir::mask(width));
        }
        let reach = if self.rng.bool() { 6 } else { usize::MAX };
        let index = self
            .rng
            .usize(self.pool.len().saturating_sub(reach)..self.pool.len());
        let (name, from) = self.pool[index].clone();
        match from.cmp(&width) {
            std::cmp::Ordering::Equal => name,
            std::cmp::Ordering::Greater => {
                let low = self.rng.u32(0..=from - width);
                self.define(width, &format!("slice.{low} {name}"))
            }
            std::cmp::Ordering::Less if self.rng.bool() => {
                self.define(width, &format!("zext {name}"))
            }
            std::cmp::Ordering::Less => self.define(width, &format!("sext {name}")),
        }
    }

    fn picks(&mut self, widths: &[u32]) -> String {
        let all: Vec<String> = widths.iter().map(|&width| self.pick(width)).collect();
        all.join(" ")
    }

    fn results(&mut self) -> String {
        self.picks(&[70, 8, 16])
    }

    fn rare(&mut self) -> String {
        let value = self.pick(3);
        self.define(1, &format!("eq {value} 5:3"))
    }

    fn guard(&mut self) -> String {
        if self.rng.bool() {
            "1:1".into()
        } else {
            self.pick(1)
        }
    }

    fn body(&mut self) {
        for _ in 0..self.rng.u32(1..7) {
            match self.rng.u8(..10) {
                0..3 => self.access(),
                3..6 if self.style == Style::Streams => self.transfer(),
                _ => self.operation(),
            }
        }
    }

    fn operation(&mut self) {
        let (width, other) = (self.width(), self.width());
        let mut one_of = |names: &[&'static str]| names[self.rng.usize(..names.len())];
        let (op, result, operands) =
            match one_of(&["", "", "mul", "mux", "shift", "compare", "not"]) {
                "" => (
                    one_of(&["add", "sub", "and", "or", "xor"]),
                    width,
                    vec![width; 2],
                ),
                "shift" => (one_of(&["shl", "shru", "shrs"]), width, vec![width, 3]),
                "compare" => (one_of(&["eq", "ltu", "lts"]), 1, vec![width; 2]),
                "mux" => ("mux", width, vec![1, width, width]),
                "mul" => ("mul", width.min(33), vec![width.min(33); 2]),
                _ if width + other < 100 && other < width => {
                    ("concat", width + other, vec![width, other])
                }
                _ => ("not", width, vec![width]),
            };
        let operands = self.picks(&operands);
        self.define(result, &format!("{op} {operands}"));
    }

    fn access(&mut self) {
        let (address, guard) = (self.pick(3), self.guard());
        let choices = match self.style {
            Style::Clockless => 1,
            Style::Straight => 2,
            _ => 6,
        };
        match self.rng.u32(..choices) {
            0 => drop(self.define(8, &format!("load m0 {address} if {guard}"))),
            1 => {
                let within = self.define(1, &format!("ltu {address} 6:3"));
                let guard = self.define(1, &format!("and {within} {guard}"));
                self.define(8, &format!("load m1 {address} if {guard}"));
                self.define(16, &format!("load.1 m1 {address} if {guard}"));
            }
            choice => {
                let (mem, width) = [("m2", 16), ("m3", 8)][choice as usize % 2];
                if choice < 4 {
                    self.define(width, &format!("load {mem} {address} if {guard}"));
                } else {
                    let data = self.pick(width);
                    self.line(&format!("store {mem} {address} {data} if {guard}"));
                }
            }
        }
    }

    fn transfer(&mut self) {
        let (side, guard) = (self.rng.usize(..2), self.guard());
        let lanes: &[u32] = [&[8, 3, 1][..], &[16, 1]][side];
        if self.rng.bool() {
            let data = self.picks(lanes);
            return self.line(&format!("store m{} 0:1 {data} if {guard}", 6 + side));
        }
        for (lane, &width) in lanes.iter().enumerate() {
            self.define(width, &format!("load.{lane} m{} 0:1 if {guard}", 4 + side));
        }
        if self.rng.u8(..8) > 0 {
            self.line(&format!("store m{} 0:1 if {guard}", 4 + side));
        }
    }

    /// Starts a block, and gives the names of its parameters.
    fn open(&mut self, kind: &str, block: &str, widths: &[u32]) -> Vec<String> {
        let names: Vec<String> = widths.iter().map(|&width| self.name(width)).collect();
        let typed = names
            .iter()
            .zip(widths)
            .map(|(name, width)| format!(" {name}:{width}"));
        self.line(&format!("{kind} {block}{}", typed.collect::<String>()));
        names
    }

    fn widths(&mut self) -> Vec<u32> {
        (0..self.rng.u32(..4)).map(|_| self.width()).collect()
    }

    /// Exits that may end the call, as text to follow the rest of the block's body.
    fn early_ends(&mut self) -> String {
        match self.rng.u8(..6) {
            0 => format!("panic 1:16 if {}\n", self.rare()),
            1 => format!("return {} if {}\n", self.results(), self.rare()),
            _ => String::new(),
        }
    }

    fn region(&mut self, depth: u32) {
        self.body();
        match self.rng.u8(..5) {
            0 if depth > 0 => self.branch(depth - 1),
            1 if depth > 0 => self.repeat(Some(depth - 1)),
            _ => self.repeat(None),
        }
    }

    fn branch(&mut self, depth: u32) {
        let (arm, join, widths) = (self.block(), self.block(), self.widths());
        let (condition, skipping, ends) = (self.pick(1), self.picks(&widths), self.early_ends());
        self.line(&format!(
            "goto {arm} if {condition}\n{ends}goto {join} {skipping}\nblock {arm}"
        ));
        let scope = self.pool.len();
        self.region(depth);
        let args = self.picks(&widths);
        self.line(&format!("goto {join} {args}"));
        self.pool.truncate(scope);
        self.open("block", &join, &widths);
    }

    /// A loop of one block, or one around a region.
    fn repeat(&mut self, inner: Option<u32>) {
        let (header, after) = (self.block(), self.block());
        let (carried, passed) = (self.widths(), self.widths());
        let first = self.picks(&carried);
        self.line(&format!("goto {header} 0:3 {first}"));
        let counter = self
            .open("loop", &header, &[&[3], &carried[..]].concat())
            .remove(0);
        if let Some(depth) = inner {
            self.region(depth);
        }
        self.body();
        self.body();
        let (next, trips) = (
            self.define(3, &format!("add {counter} 1:3")),
            self.rng.u32(1..7),
        );
        let room = self.define(
            1,
            &format!(
                "ltu {counter} {}:3",
                if inner.is_some() { 1 } else { trips }
            ),
        );
        let (mut more, mut others) = (room.clone(), String::new());
        if self.rng.bool() {
            let stop = self.rare();
            let go_on = self.define(1, &format!("not {stop}"));
            more = self.define(1, &format!("and {room} {go_on}"));
        }
        if self.rng.u8(..3) == 0 {
            let (again, args) = (self.pick(1), self.picks(&carried));
            let again = self.define(1, &format!("and {room} {again}"));
            others += &format!("goto {header} {next} {args} if {again}\n");
        }
        others += &self.early_ends();
        if self.rng.u8(..3) == 0 {
            others += &format!("goto {after} {} if {}\n", self.picks(&passed), self.pick(1));
        }
        let (again, last) = (self.picks(&carried), self.picks(&passed));
        self.line(&format!(
            "goto {header} {next} {again} if {more}\n{others}goto {after} {last}"
        ));
        self.open("block", &after, &passed);
    }
}
