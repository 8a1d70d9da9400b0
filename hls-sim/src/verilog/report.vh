  initial begin
    $readmemh("calls.hex", tb$data);
    if (!$value$plusargs("limit=%h", tb$limit)) $finish;
    if (!$value$plusargs("noise=%h", tb$noise)) $finish;
    tb$stalls = $test$plusargs("stalls");
`ifdef HLS_VCD
    $dumpfile("wave.vcd");
    $dumpvars(0, tb$dut);
`endif
  end

  task tb$end;
    if (!tb$over) begin
      $display("@end");
      tb$over = 1'b1;
      $finish;
    end
  endtask

  task tb$fail(input [8*160:1] fault);
    if (!tb$over) begin
      $display("@fault %0d %0s", tb$cycle, fault);
      tb$end;
    end
  endtask

  task tb$put(input [8*80:1] what, input [127:0] value);
    $display("@put %0h", value);
  endtask

  task tb$sent(input integer stream, first, length, moved, input [127:0] value);
    $display("@sent %0d %0h", stream, value);
  endtask

  task tb$give_up(input starved);
    if (!tb$over) begin
      $display("@stuck %0d %0d", starved, tb$cycle - tb$began[tb$finished]);
      tb$end;
    end
  endtask
