//! The designs that the benchmark and the tests go through, and the figures to compare them with.

use crate::kernels::*;
use crate::polybench::*;
use std::array::from_fn;

/// One compiled function.
#[derive(Clone)]
pub struct Example {
    pub name: &'static str,
    pub verilog: &'static str,
    pub report: &'static str,
    pub max_cycles: Option<u64>,
    /// The cycles of a representative call.
    pub cycles: fn() -> u64,
}

/// A PolyBench workload. Its representative call has seed 0.
pub struct Workload {
    pub example: Example,
    pub simulate: fn(i32) -> hls_runtime::Run<i32>,
    pub cycles: fn(i32) -> u64,
}

macro_rules! example {
    ($module:ident :: $hw:ident ($($argument:expr),*)) => {
        Example {
            name: stringify!($hw).trim_end_matches("_hw"),
            verilog: $module::$hw::VERILOG,
            report: $module::$hw::REPORT,
            max_cycles: $module::$hw::MAX_CYCLES,
            cycles: || $module::$hw::cycles($($argument),*),
        }
    };
}

macro_rules! workloads {
    ($($module:ident :: $hw:ident,)*) => {
        vec![$(Workload {
            example: example!($module::$hw(0)),
            simulate: $module::$hw::simulate,
            cycles: $module::$hw::cycles,
        }),*]
    };
}

pub fn workloads() -> Vec<Workload> {
    workloads![
        adi::adi_hw,
        atax::atax_hw,
        cholesky::cholesky_hw,
        doitgen::doitgen_hw,
        durbin::durbin_hw,
        floyd_warshall::floyd_warshall_hw,
        gemm::gemm_hw,
        gemver::gemver_hw,
        gesummv::gesummv_hw,
        heat_3d::heat_3d_hw,
        jacobi_1d::jacobi_1d_hw,
        ludcmp::ludcmp_hw,
        mm2::mm2_hw,
        mvt::mvt_hw,
        seidel_2d::seidel_2d_hw,
        symm::symm_hw,
        syrk::syrk_hw,
        trmm::trmm_hw,
    ]
}

/// The kernels, each with the input that `expert.csv` describes.
pub fn kernels() -> Vec<Example> {
    const SUM_OF_SQUARES: [u16; 12] = [
        0x1000, 0x2001, 0x600c, 0x2001, 0x2000, 0x4002, 0x4000, 0x3000, 0x1001, 0x4001, 0x3000,
        0x5001,
    ];
    fn table() -> [u32; 1024] {
        random(|index, bits| (index << 22) | (bits >> 10) | 1)
    }
    fn program() -> [u16; 64] {
        from_fn(|pc| SUM_OF_SQUARES.get(pc).copied().unwrap_or(0))
    }
    fn matrix() -> [[i32; 32]; 32] {
        [random(|_, bits| bits as i32 >> 19); 32]
    }
    fn bytes<const N: usize>() -> [u8; N] {
        random(|_, bits| bits as u8)
    }
    fn samples() -> [i16; 256] {
        random(|_, bits| bits as i16)
    }
    fn bases(shift: u32) -> [u8; 32] {
        random(|_, bits| b"ACGT"[(bits >> shift) as usize % 4])
    }
    vec![
        example!(binary_search::binary_search_hw(
            &table(),
            1024,
            table()[699]
        )),
        example!(cordic::cordic_hw((1 << 30) / 3)),
        example!(crc32::crc32_hw(&bytes(), 256)),
        example!(dot::dot_hw(&samples(), &samples())),
        example!(edit_distance::edit_distance_hw(&bases(0), &bases(8))),
        example!(fir::fir_hw(&samples(), &mut [0; 256])),
        example!(gcd::gcd_hw(3_918_848_040, 2_309_737_968)),
        example!(histogram::histogram_hw(&bytes(), &mut [0; 256])),
        example!(insertion_sort::insertion_sort_hw(&mut random(
            |_, bits| bits as i32
        ))),
        example!(matmul::matmul_hw(&matrix(), &matrix(), &mut [[0; 32]; 32])),
        example!(prefix_sum::prefix_sum_hw(&mut random(|_, bits| bits))),
        example!(sha256_block::sha256_block_hw([0; 8], &bytes())),
        example!(sobel::sobel_hw(&[bytes(); 32], None, &mut [[0; 30]; 30])),
        example!(stack_vm::stack_vm_hw(&program(), 20, &mut 300)),
    ]
}

/// The generators and streams, which have no figure to compare with.
pub fn others() -> Vec<Example> {
    use crate::generators::{cordic, fft};
    use crate::streams::*;
    use hls_runtime::stream::{Input, Output};
    fn packet<T>(make: fn(u32) -> T) -> Input<T> {
        (0..200).map(|index| make(index / 3)).collect()
    }
    vec![
        example!(cordic::cos_sin_hw(0)),
        example!(fft::fft16_hw(from_fn(|_| Default::default()))),
        example!(low_pass::low_pass_hw(
            &mut packet(|n| n as i16),
            &mut Output::default()
        )),
        example!(packet_crc::packet_crc_hw(
            &mut packet(|n| n as u8),
            &mut Output::default()
        )),
        example!(run_length::run_length_hw(
            &mut packet(|n| n as u8),
            &mut Output::default()
        )),
        example!(video_blur::video_blur_hw(
            &mut packet(|n| n as u8),
            &mut Output::default()
        )),
    ]
}

/// Kernels that were written with no thought for the hardware.
pub fn fields() -> Vec<Example> {
    use crate::fields::order_book::{Order, Side};
    use crate::fields::rasteriser::Point;
    use crate::fields::*;
    fn bytes<const N: usize>() -> [u8; N] {
        from_fn(|at| (at * at * 37 + 11) as u8)
    }
    fn order(at: usize) -> Order {
        Order {
            side: [Side::Buy, Side::Sell][at % 2],
            price: 100 + at as u16 * 7 % 5,
            quantity: 10 + at as u16,
        }
    }
    vec![
        example!(adpcm::adpcm_hw(
            &bytes().map(i16::from),
            &mut Default::default(),
            &mut [0; 32]
        )),
        example!(calculator::calculator_hw(
            b"12 + 3*40 - 2*5 + 1000*1000 - 77"
        )),
        example!(chacha::chacha_hw(&bytes(), 1, [0; 3], &mut [0; 16])),
        example!(classifier::classifier_hw(
            &[[3; 8]; 6],
            &[[1; 6]; 3],
            [5; 8]
        )),
        example!(knight_moves::knight_moves_hw(0, 63, Default::default())),
        example!(minimisers::minimisers_hw(
            &bytes().map(|byte| b"ACGT"[usize::from(byte >> 6)]),
            &mut [0; 48]
        )),
        example!(order_book::order_book_hw(&from_fn(order))),
        example!(packet_filter::packet_filter_hw(&[0x45; 64], 64)),
        example!(rasteriser::rasteriser_hw(
            [(1, 1), (14, 3), (6, 15)].map(|(x, y)| Point { x, y }),
            Default::default(),
            &mut Default::default()
        )),
        example!(reed_solomon::reed_solomon_hw(&bytes())),
        example!(shortest_paths::shortest_paths_hw(
            &[bytes(); 8],
            &mut [None; 8]
        )),
        example!(viterbi::viterbi_hw(&[[0, 255]; 32])),
    ]
}

pub fn all() -> Vec<Example> {
    let workloads = workloads().into_iter().map(|workload| workload.example);
    workloads
        .chain(kernels())
        .chain(others())
        .chain(fields())
        .collect()
}

/// What another compiler made of a workload: its published cycles, and its Verilog on an ECP5.
#[derive(Clone, Copy, Debug)]
pub struct Peer {
    pub cycles: u64,
    pub mhz: f64,
    pub luts: u64,

    pub dsps: u64,
    pub block_rams: u64,
}

/// `tool` is `Bambu` or `Vericert`.
pub fn peer(workload: &str, tool: &str) -> Option<Peer> {
    let row = rows(include_str!("polybench/peers.csv"), workload)
        .find(|row| row[0].eq_ignore_ascii_case(tool))?;
    Some(Peer {
        cycles: row[1].parse().ok()?,
        mhz: row[2].parse().ok()?,
        luts: row[3].parse().ok()?,

        dsps: row[5].parse().ok()?,
        block_rams: row[6].parse().ok()?,
    })
}

/// The estimated cycles of hand-written RTL for a kernel.
pub fn expert_cycles(kernel: &str) -> Option<u64> {
    rows(include_str!("kernels/expert.csv"), kernel).next()?[0]
        .parse()
        .ok()
}

/// Seeds, each with the workload's result.
pub fn expected(workload: &str) -> Vec<(i32, i32)> {
    let number = |text: &str| text.parse().expect("expected.csv holds numbers");
    let rows = rows(include_str!("polybench/expected.csv"), workload);
    rows.map(|row| (number(row[0]), number(row[1]))).collect()
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// The other cells of the rows that start with `name`.
fn rows<'a>(table: &'a str, name: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
    let rest = move |line: &'a str| line.strip_prefix(name)?.strip_prefix(',');
    table
        .lines()
        .filter_map(rest)
        .map(|cells| cells.split(',').collect())
}

/// An array made from each index and the sequence that the kernels' own tests use.
fn random<T, const N: usize>(make: impl Fn(u32, u32) -> T) -> [T; N] {
    let mut state = 0x1234_5678_u32;
    from_fn(|index| {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        make(index as u32, state)
    })
}
