//! What is behind the `_hw` type: the hardware and its test, or a stand-in.

use crate::built::{Built, register_name};
use crate::compile::Compiled;
use crate::header::Header;
use crate::public::{Bodies, lints};
use crate::relevant::Home;
use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote};
use syn::Ident;
use syn::ext::IdentExt;

impl Header {
    /// The items of a function that was compiled.
    pub fn hardware(&self, compiled: &Compiled) -> TokenStream {
        let (built, folder) = (&compiled.built, compiled.folder.as_deref());
        let (hw, runtime) = (self.hw(), &self.runtime);
        let public = self.public(&self.bodies(built));
        let [verilog, report] = [&built.verilog, &built.report].map(|text| Literal::string(text));
        let module = (built.module).replace("::hls_runtime::", &format!("::{runtime}::"));
        let [constants, confirmations, module] =
            [&built.constants, &built.confirmations, &module].map(|text| code(text));
        let (function, lints) = (&self.signature.ident, lints());
        let file = |suffix: &str| {
            let path = folder?.join(format!("{}{suffix}", function.unraw()));
            path.to_str().map(Literal::string)
        };
        // Cargo builds again when an included file or a variable that was read has changed.
        let watched = [file(".v"), file(".html")].into_iter().flatten();
        let private = self.private(built, file("_tb.v"));
        let test = format_ident!("{}_hw_cosim", function.unraw(), span = Span::call_site());
        let test = (compiled.home == Home::Module).then_some(quote! {
            #[cfg(test)]
            #[::core::prelude::v1::test]
            #[allow(non_snake_case)]
            fn #test() {
                #hw::__TEST.run();
            }
        });
        quote! {
            #public
            #lints
            const _: () = {
                #(let _ = ::core::include_bytes!(#watched);)*
                let _ = ::core::option_env!("HLS_OUT_DIR");
                let _ = #function;
                #confirmations
                mod __hls {
                    pub const VERILOG: &str = #verilog;
                    ::#runtime::with_std! {
                        pub use ::#runtime::{self as rt, generated::*};
                        #module
                    }
                }
                impl #hw {
                    const __VERILOG: &'static ::core::primitive::str = __hls::VERILOG;
                    const __REPORT: &'static ::core::primitive::str = #report;
                    #constants
                }
                ::#runtime::with_std! { #private }
            };
            ::#runtime::with_std! { #test }
        }
    }

    fn bodies(&self, built: &Built) -> Bodies {
        let (runtime, names) = (&self.runtime, self.names());
        let engine = |name| quote!(Self::__call(::#runtime::generated::Engine::#name, #(#names),*));
        let region = |line: &str| {
            let (name, fields) = line.split_once(' ')?;
            let fields = code(fields);
            Some((
                name.into(),
                quote!(::#runtime::axi_lite::Region { #fields }),
            ))
        };
        Bodies {
            verilog: quote!(Self::__VERILOG),
            report: quote!(Self::__REPORT),
            max_cycles: quote!(Self::__MAX_CYCLES),
            storage_bits: quote!(Self::__STORAGE_BITS),
            registers: built.registers.lines().filter_map(region).collect(),
            calls: [quote!(Simulator), quote!(Model), quote!(Timed)].map(engine),
        }
    }

    /// The same public items with nothing behind them, so that uses of them still type-check.
    pub fn stand_in(&self, axi_lite: bool) -> TokenStream {
        let (runtime, result, function) = (&self.runtime, self.result(), &self.signature.ident);
        let run = quote!(::core::result::Result<::#runtime::Run<#result>, ::#runtime::Error>);
        let names = self.names();
        let call = quote!({
            let _ = (#(#names,)*);
            let __run: #run = ::core::panic!("no hardware was made");
            __run
        });
        let nowhere = quote!(::#runtime::axi_lite::Region { offset: 0, bits: 0, words: 0 });
        let ports = self.likely_ports().into_iter().filter(|_| axi_lite);
        let public = self.public(&Bodies {
            verilog: quote!(""),
            report: quote!(""),
            max_cycles: quote!(::core::option::Option::Some(0)),
            storage_bits: quote!(0),
            registers: ports
                .map(|port| (register_name(&port), nowhere.clone()))
                .collect(),
            calls: [call.clone(), call.clone(), call],
        });
        let lints = lints();
        quote! {
            #public
            #lints
            const _: () = { use #function as _; };
        }
    }

    /// The conversions. They are `#[inline]` or constant, so that rustc makes machine
    /// code only for those that are used.
    fn private(&self, built: &Built, testbench: Option<Literal>) -> TokenStream {
        let (hw, types, result) = (self.hw(), self.types(), self.result());
        let (generics, bounds) = (&self.signature.generics, self.bounds());
        let names: Vec<Ident> = (0..types.len()).map(|n| format_ident!("__a{n}")).collect();
        let [pack, unpack, test] = [&built.pack, &built.unpack, &built.test].map(|text| code(text));
        let testbench = testbench.map_or(quote!(None), |path| quote!(Some(#path)));
        quote! {
            impl #hw {
                #[inline]
                fn __pack #generics(#(#names: &#types),*) -> __hls::Value #bounds {
                    #pack
                }

                #[inline]
                fn __call #generics(__engine: __hls::Engine, #(#names: #types),*)
                    -> ::core::result::Result<__hls::rt::Run<#result>, __hls::rt::Error> #bounds
                {
                    let __arguments = Self::__pack(#(&#names),*);
                    let __run = __hls::DESIGN.call(__engine, &__arguments)?;
                    let __v = &__run.result;
                    let __result = { #unpack };
                    ::core::result::Result::Ok(__hls::rt::Run {
                        result: __result,
                        cycles: __run.cycles,
                    })
                }

                #[cfg(test)]
                const __TEST: __hls::Test = __hls::Test {
                    #test
                    design: __hls::DESIGN,
                    debug_assertions: ::core::cfg!(debug_assertions),
                    overflow: || ::core::hint::black_box(255) + 1,
                    testbench: ::core::option::Option::#testbench,
                };
            }
        }
    }
}

/// Uses rustc's lexer, which is optimised even where this crate is not.
fn code(text: &str) -> TokenStream {
    match text.parse::<proc_macro::TokenStream>() {
        Ok(tokens) => tokens.into(),
        Err(_) => {
            quote!(::core::compile_error!("internal error in hls: it generated invalid Rust");)
        }
    }
}
