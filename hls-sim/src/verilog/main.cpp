// Turns the clock of a testbench that Verilator has compiled.
#include "Vbench.h"
#include "verilated.h"

int main(int argc, char **argv) {
    VerilatedContext context;
    context.commandArgs(argc, argv);
    context.traceEverOn(true);
    Vbench bench{&context};
    for (bench.clock = 0; !context.gotFinish(); bench.clock = !bench.clock) {
        bench.eval();
        context.timeInc(5);
    }
    bench.final();
}
