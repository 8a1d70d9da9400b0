
// Makes one AXI4-Lite access for each line "write address data" of standard input.
module master;
    reg clock = 0, reset = 1, asking = 0, write = 0;
    reg [31:0] address = 0, data = 0;
    wire write_taken, read_taken, written, was_read;
    wire [31:0] answer;

    WRAPPER wrapper (
        .ap_clk(clock), .ap_rst(reset), .interrupt(),
        .s_axi_control_AWADDR(address), .s_axi_control_AWVALID(asking && write),
        .s_axi_control_AWREADY(write_taken),
        .s_axi_control_WDATA(data), .s_axi_control_WSTRB(4'hf),
        .s_axi_control_WVALID(asking && write), .s_axi_control_WREADY(),
        .s_axi_control_BRESP(), .s_axi_control_BVALID(written), .s_axi_control_BREADY(1'b1),
        .s_axi_control_ARADDR(address), .s_axi_control_ARVALID(asking && !write),
        .s_axi_control_ARREADY(read_taken),
        .s_axi_control_RDATA(answer), .s_axi_control_RRESP(), .s_axi_control_RVALID(was_read),
        .s_axi_control_RREADY(1'b1)
    );

    always #1 clock = !clock;

    initial begin
        @(negedge clock) reset = 0;
        while ($fscanf(32'h8000_0000, "%h %h %h", write, address, data) == 3) begin
            asking = 1;
            while (!write_taken && !read_taken) @(negedge clock);
            @(negedge clock) asking = 0;
            while (!written && !was_read) @(negedge clock);
            $display("%b", answer);
            $fflush;
            @(negedge clock);
        end
        $finish;
    end
endmodule
