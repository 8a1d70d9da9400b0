// Turns the clock of a testbench that Verilator has compiled.
#include "Vbench.h"
#include "verilated.h"

int main(int argc, char **argv) {
    VerilatedContext context;
    context.commandArgs(argc, argv);
    context.traceEverOn(true);
    Vbench bench{&context};
    auto &clock = bench.tb__024clock; // Verilator's spelling of `tb$clock`
    for (clock = 0; !context.gotFinish(); clock = !clock) {
        bench.eval();
        context.timeInc(5);
    }
    bench.final();
}
