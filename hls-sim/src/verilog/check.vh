  task tb$failed;
    begin
      tb$over = 1'b1;
`ifdef __ICARUS__
      $fatal(1);
`elsif VERILATOR
      $stop;
`else
      $finish;
`endif
    end
  endtask

  task tb$fail(input [8*160:1] fault);
    if (!tb$over) begin
      $display("FAIL in call %0d, cycle %0d: %0s", tb$finished, tb$cycle, fault);
      tb$failed;
    end
  endtask

  task tb$compare(input [8*80:1] what, input [127:0] got, input [127:0] wanted);
    if (got !== wanted && !tb$over) begin
      $display("FAIL in call %0d: %0s is 'h%0h, not 'h%0h", tb$finished, what, got, wanted);
      tb$failed;
    end
  endtask

  task tb$put(input [8*80:1] what, input [127:0] value);
    begin
      tb$compare(what, value, tb$data[tb$expected]);
      tb$expected = tb$expected + 1;
    end
  endtask

  task tb$sent(input integer stream, first, length, moved, input [127:0] value);
    if (moved < length) tb$compare("a beat", value, tb$data[first + moved]);
  endtask

  task tb$give_up(input starved);
    if (starved) tb$fail("the call waits for a beat beyond the last");
    else tb$fail("the call does not finish");
  endtask

  task tb$end;
    if (!tb$over) begin
      $display("PASS: %0d calls", tb$finished);
      tb$over = 1'b1;
      $finish;
    end
  endtask
