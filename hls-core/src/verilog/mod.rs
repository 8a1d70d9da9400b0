//! Verilog text: the printer and the reader.
