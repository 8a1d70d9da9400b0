//! Small functions, each of which leans on one part of the machine.

use hls_core::check::Chain;
use hls_core::ir::{Function, Value, parse};

pub const DOT: &str = "
function dot
ref a m0
ref b m1
result 32
ram a 16 x 16
ram b 16 x 16
block b0
  goto b1 0:4 0:32
loop b1 i:4 sum:32
  x:16 = load m0 i
  y:16 = load m1 i
  wide_x:32 = sext x
  wide_y:32 = sext y
  product:32 = mul wide_x wide_y
  total:32 = add sum product
  next:4 = add i 1:4
  more:1 = ltu i 15:4
  goto b1 next total if more
  return total
";

pub const PREFIX: &str = "
function prefix
mut a m0
ram a 16 x 32
block b0
  goto b1 0:4 0:32
loop b1 i:4 sum:32
  x:32 = load m0 i
  total:32 = add sum x
  store m0 i total
  next:4 = add i 1:4
  more:1 = ltu i 15:4
  goto b1 next total if more
  return
";

pub const HISTOGRAM: &str = "
function histogram
ref data m0
mut bins m1
ram data 16 x 4
ram bins 16 x 8
block b0
  goto b1 0:4
loop b1 i:4
  bin:4 = load m0 i
  count:8 = load m1 bin
  raised:8 = add count 1:8
  store m1 bin raised
  next:4 = add i 1:4
  more:1 = ltu i 15:4
  goto b1 next if more
  return
";

/// Follows a linked list: only a bypass gives an interval of 1.
pub const CHASE: &str = "
function chase
ref links m0
result 4
ram links 16 x 4
block b0
  goto b1 0:4 0:4
loop b1 i:4 at:4
  onward:4 = load m0 at
  next:4 = add i 1:4
  more:1 = ltu i 9:4
  goto b1 next onward if more
  return onward
";

/// Copies up to a zero: the load runs on speculation, and the store may not.
pub const COPY: &str = "
function copy
ref from m0
mut to m1
result 4
ram from 16 x 8
ram to 16 x 8
block b0
  goto b1 0:4
loop b1 i:4
  x:8 = load m0 i
  store m1 i 7:8
  next:4 = add i 1:4
  nonzero:1 = ltu 0:8 x
  room:1 = ltu i 15:4
  more:1 = and nonzero room
  goto b1 next if more
  return i
";

pub const STENCIL: &str = "
function stencil
mut out m0
ram out 256 x 32
local grid 256 x 32
block b0
  goto b1 0:8
loop b1 k:8
  wide:32 = zext k
  store m1 k wide
  onward:8 = add k 1:8
  filling:1 = ltu k 255:8
  goto b1 onward if filling
  goto b2 0:8
loop b2 i:8
  next:8 = add i 1:8
  below:8 = add i 16:8
  x:32 = load m1 i
  y:32 = load m1 next
  z:32 = load m1 below
  xy:32 = add x y
  xyz:32 = add xy z
  store m0 i xyz
  more:1 = ltu i 255:8
  goto b2 next if more
  return
";

pub const PRODUCTS: &str = "
function products
value x 16 16 16
result 16
block b0
  goto b1 0:4 arg0 arg1
loop b1 i:4 p:16 q:16
  new_p:16 = mul p arg2
  new_q:16 = mul q arg2
  next:4 = add i 1:4
  more:1 = ltu i 9:4
  goto b1 next new_p new_q if more
  goto b2
block b2
  both:16 = mul new_p new_q
  return both
";

pub const SWAP: &str = "
function swap
mut a m0
value i 3 3
result 8
ram a 6 x 8
check index out of bounds
block b0
  first_ok:1 = ltu arg0 6:3
  second_ok:1 = ltu arg1 6:3
  ok:1 = and first_ok second_ok
  bad:1 = not ok
  x:8 = load m0 arg0 if ok
  y:8 = load m0 arg1 if ok
  store m0 arg0 y if ok
  store m0 arg1 x if ok
  panic 1:16 if bad
  return 0:8
";

pub const PARITY: &str = "
function parity
every 2
ref words m0
result 8
ram words 4 x 8
block b0
  a:8 = load m0 0:2
  b:8 = load m0 1:2
  c:8 = load m0 2:2
  d:8 = load m0 3:2
  ab:8 = mul a b
  cd:8 = mul c d
  all:8 = xor ab cd
  return all
";

pub const ECHO: &str = "
function echo
stream rx m0
stream tx m1
input rx 1 x 8 1
output tx 1 x 8 1
block b0
  goto b1
loop b1
  x:8 = load m0 0:1
  last:1 = load.1 m0 0:1
  store m0 0:1
  y:8 = add x 1:8
  store m1 0:1 y last
  more:1 = not last
  goto b1 if more
  return
";

pub const ALL: [&str; 10] = [
    DOT, PREFIX, HISTOGRAM, CHASE, COPY, STENCIL, PRODUCTS, SWAP, PARITY, ECHO,
];

pub fn chain(text: &str) -> Chain {
    Chain::start(parse(text).unwrap()).unwrap()
}

/// The number of the first line of `text` that contains `part`.
pub fn line(text: &str, part: &str) -> u32 {
    text.lines().position(|line| line.contains(part)).unwrap() as u32 + 1
}

/// The last value that is defined on the line that contains `part`.
pub fn value(function: &Function, text: &str, part: &str) -> Value {
    let line = line(text, part);
    let found = function.values.rposition(|data| data.pos.line == line);
    found.unwrap()
}
