//! A driver for the wrapper that `#[hls(axi_lite)]` adds. It needs no `std`.

/// The control register.
pub const CONTROL: u32 = 0x00;
/// Bit 0 lets interrupts out.
pub const GLOBAL_INTERRUPT_ENABLE: u32 = 0x04;
/// Bit 0 enables the interrupt for `ap_done`, and bit 1 that for `ap_ready`.
pub const INTERRUPT_ENABLE: u32 = 0x08;
/// The same two bits, set by their events. Writing a 1 toggles a bit.
pub const INTERRUPT_STATUS: u32 = 0x0c;

const START: u32 = 1;
const DONE: u32 = 1 << 1;
const IDLE: u32 = 1 << 2;
const AUTO_RESTART: u32 = 1 << 7;

/// Access to the wrapper's addresses, such as through volatile pointers.
pub trait Bus {
    /// Reads the word at a byte offset from the wrapper's base; it is a multiple of 4.
    fn read(&mut self, offset: u32) -> u32;
    /// Writes the word at such an offset.
    fn write(&mut self, offset: u32, word: u32);
}

impl<B: Bus + ?Sized> Bus for &mut B {
    fn read(&mut self, offset: u32) -> u32 {
        B::read(self, offset)
    }

    fn write(&mut self, offset: u32, word: u32) {
        B::write(self, offset, word);
    }
}

/// Where a port or a RAM is. The generated type has one as `REG_<NAME>` for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// In bytes from the wrapper's base.
    pub offset: u32,
    /// The width of the port, or of one word of the RAM.
    pub bits: u32,
    /// The length of the RAM; 1 for a port.
    pub words: u32,
}

impl Region {
    /// The bytes from one word of a RAM to the next.
    pub const fn stride(&self) -> u32 {
        self.bits.div_ceil(8).next_power_of_two()
    }
}

/// A value of at most 128 bits. For a struct or enum, implement it with the packing of the ports.
pub trait Packed: Copy {
    /// The value's bits, lowest first.
    fn to_bits(self) -> u128;
    /// The value of the low `width` bits; the others are zero.
    fn from_bits(bits: u128, width: u32) -> Self;
}

macro_rules! packed {
    ($wide:ty: $($narrow:ty)*) => {$(
        impl Packed for $narrow {
            fn to_bits(self) -> u128 {
                self as u128
            }

            fn from_bits(bits: u128, width: u32) -> Self {
                ((bits as $wide) << (128 - width) >> (128 - width)) as Self
            }
        }
    )*};
}
packed!(u128: u8 u16 u32 u64 u128 usize);
packed!(i128: i8 i16 i32 i64 i128 isize);

impl Packed for bool {
    fn to_bits(self) -> u128 {
        self.into()
    }

    fn from_bits(bits: u128, _: u32) -> Self {
        bits != 0
    }
}

/// Starts calls and moves their data. RAMs can be reached only while no call runs.
#[derive(Debug)]
pub struct Driver<B> {
    /// For raw access, such as to ports of over 128 bits.
    pub bus: B,
    panic: Region,
}

impl<B: Bus> Driver<B> {
    /// `panic` is the kernel's `REG_AP_PANIC`.
    pub const fn new(bus: B, panic: Region) -> Self {
        Self { bus, panic }
    }

    /// Sets an argument.
    pub fn write<T: Packed>(&mut self, region: Region, value: T) {
        self.write_slice(region, &[value]);
    }

    /// Gets an argument, or a result of the last call.
    pub fn read<T: Packed>(&mut self, region: Region) -> T {
        let mut value = [T::from_bits(0, 1)];
        self.read_slice(region, &mut value);
        value[0]
    }

    /// Sets the first words of a RAM.
    ///
    /// # Panics
    /// If the RAM has fewer words, or words of over 128 bits.
    pub fn write_slice<T: Packed>(&mut self, region: Region, values: &[T]) {
        let (stride, length) = extent(region, values.len());
        for start in (0..length).step_by(4) {
            let whole = start + 4 <= length || region.words == 1;
            let old = if whole {
                0
            } else {
                self.bus.read(region.offset + start)
            };
            let mut bytes = old.to_le_bytes();
            for (at, byte) in (start..length).zip(&mut bytes) {
                *byte = (values[(at / stride) as usize].to_bits() >> (at % stride * 8)) as u8;
            }
            self.bus
                .write(region.offset + start, u32::from_le_bytes(bytes));
        }
    }

    /// Gets the first words of a RAM.
    ///
    /// # Panics
    /// If the RAM has fewer words, or words of over 128 bits.
    pub fn read_slice<T: Packed>(&mut self, region: Region, values: &mut [T]) {
        let ((stride, length), mut bits) = (extent(region, values.len()), 0);
        for start in (0..length).step_by(4) {
            let bytes = self.bus.read(region.offset + start).to_le_bytes();
            for (at, byte) in (start..length).zip(bytes) {
                bits |= u128::from(byte) << (at % stride * 8);
                if (at + 1) % stride == 0 || at + 1 == length {
                    values[(at / stride) as usize] = T::from_bits(bits, region.bits);
                    bits = 0;
                }
            }
        }
    }

    /// Starts one call, and ends any restarting.
    pub fn start(&mut self) {
        // Reading clears the `done` of an earlier call.
        self.bus.read(CONTROL);
        self.bus.write(CONTROL, START);
    }

    /// Starts a call, and another whenever one ends.
    pub fn start_repeating(&mut self) {
        self.bus.write(CONTROL, START | AUTO_RESTART);
    }

    /// Lets the running call be the last.
    pub fn stop_repeating(&mut self) {
        self.bus.write(CONTROL, 0);
    }

    /// Whether no call runs or is about to. Asking forgets a call that [`Self::poll`] has not seen.
    pub fn is_idle(&mut self) -> bool {
        self.bus.read(CONTROL) & IDLE != 0
    }

    /// How a call ended, if one has since the last look. An error is the value of `ap_panic`.
    pub fn poll(&mut self) -> Option<Result<(), u16>> {
        let done = self.bus.read(CONTROL) & DONE != 0;
        done.then(|| match self.read(self.panic) {
            0 => Ok(()),
            check => Err(check),
        })
    }

    /// Makes one call and waits for its end.
    ///
    /// # Errors
    /// The value of `ap_panic`, if the call panicked.
    pub fn run(&mut self) -> Result<(), u16> {
        self.start();
        loop {
            if let Some(ending) = self.poll() {
                return ending;
            }
        }
    }

    /// Sets whether the end of a call raises `interrupt`.
    pub fn enable_interrupt(&mut self, enable: bool) {
        self.bus.write(INTERRUPT_ENABLE, enable.into());
        self.bus.write(GLOBAL_INTERRUPT_ENABLE, enable.into());
    }

    /// Lowers `interrupt`.
    pub fn acknowledge_interrupt(&mut self) {
        let pending = self.bus.read(INTERRUPT_STATUS);
        self.bus.write(INTERRUPT_STATUS, pending);
    }
}

/// The stride, and the bytes up to the last one that holds bits of the first `count` words.
fn extent(region: Region, count: usize) -> (u32, u32) {
    assert!(region.bits <= 128, "use the bus itself for over 128 bits");
    assert!(count <= region.words as usize, "the RAM is shorter");
    let before_last = (count as u32)
        .checked_sub(1)
        .map(|words| words * region.stride());
    let length = before_last.map_or(0, |bytes| bytes + region.bits.div_ceil(8));
    (region.stride(), length)
}
