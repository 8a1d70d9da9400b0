
// AXI4-Lite wrapper of @kernel@. This module is tested, not proved.
@map@// While a call runs, an access to a RAM does nothing and is answered with SLVERR.
`default_nettype none
/* verilator lint_off DECLFILENAME */
module @wrapper@ (
    input wire ap_clk,
    input wire ap_rst,
    input wire [@top@:0] s_axi_control_AWADDR,
    input wire s_axi_control_AWVALID,
    output wire s_axi_control_AWREADY,
    input wire [31:0] s_axi_control_WDATA,
    input wire [3:0] s_axi_control_WSTRB,
    input wire s_axi_control_WVALID,
    output wire s_axi_control_WREADY,
    output wire [1:0] s_axi_control_BRESP,
    output wire s_axi_control_BVALID,
    input wire s_axi_control_BREADY,
    input wire [@top@:0] s_axi_control_ARADDR,
    input wire s_axi_control_ARVALID,
    output wire s_axi_control_ARREADY,
    output wire [31:0] s_axi_control_RDATA,
    output wire [1:0] s_axi_control_RRESP,
    output wire s_axi_control_RVALID,
    input wire s_axi_control_RREADY,
@ports@    /* verilator lint_off SYMRSVDWORD */
    output wire interrupt
    /* verilator lint_on SYMRSVDWORD */
);
    localparam [2:0] WAIT = 3'd0, ACCEPT = 3'd1, FETCH = 3'd2, SERVE = 3'd3, RESPOND = 3'd4;

    reg [2:0] state;
    reg writing, refused;
    reg [@top@:0] address;
    // The byte being served is the lowest; what is read comes in at the top.
    reg [31:0] word;
    reg [3:0] strobes;
    reg [7:0] byte_out;
    wire store = state == SERVE && writing && strobes[0];
    wire load = state == SERVE && !writing;

    reg requested, start, running, auto_restart, was_done, was_ready, interrupts_on;
    reg [1:0] interrupt_enable, interrupt_status;
    wire ready, done, unused_idle;
    wire launch = (requested && !running) || (done && (requested || auto_restart));
    wire unused_bits = &{1'b0, s_axi_control_AWADDR[1:0], s_axi_control_ARADDR[1:0]};

@declarations@
    @kernel@ kernel (
@connections@
    );

@logic@    always @* begin
        case (address)
            @width@'h0: byte_out = {auto_restart, 3'd0, was_ready, !running && !requested, was_done, requested || start};
            @width@'h1: byte_out = {6'd0, interrupt, 1'b0};
            @width@'h4: byte_out = {7'd0, interrupts_on};
            @width@'h8: byte_out = {6'd0, interrupt_enable};
            @width@'hc: byte_out = {6'd0, interrupt_status};
@read_cases@            default: byte_out = 8'd0;
        endcase
@ram_reads@    end

    always @(posedge ap_clk) begin
        if (ready) start <= 1'b0;
        if (done) running <= 1'b0;
        if (launch) {requested, start, running} <= 3'b011;
        if (store && address == @width@'h0) begin
            auto_restart <= word[7];
            if (word[0]) requested <= 1'b1;
        end
        if (store && address == @width@'h4) interrupts_on <= word[0];
        if (store && address == @width@'h8) interrupt_enable <= word[1:0];
        interrupt_status <= (interrupt_status ^ (store && address == @width@'hc ? word[1:0] : 2'd0))
            | (interrupt_enable & {ready, done});
        if (load && address == @width@'h0) {was_ready, was_done} <= 2'd0;
        if (ready) was_ready <= 1'b1;
        if (done) was_done <= 1'b1;
        if (ap_rst) begin
            {requested, start, running, auto_restart, was_done, was_ready} <= 6'd0;
            {interrupts_on, interrupt_enable, interrupt_status} <= 5'd0;
        end
    end
    assign interrupt = interrupts_on && interrupt_status != 2'd0;

    wire write_waits = s_axi_control_AWVALID && s_axi_control_WVALID;
    wire ram_hit = 1'b0@ram_hits@;
    reg ram_taken;
    always @(posedge ap_clk) begin
        case (state)
            WAIT: if (write_waits || s_axi_control_ARVALID) begin
                // Reads and writes take turns when both wait.
                writing <= write_waits && !(s_axi_control_ARVALID && writing);
                state <= ACCEPT;
            end
            ACCEPT: begin
                address <= {writing ? s_axi_control_AWADDR[@top@:2] : s_axi_control_ARADDR[@top@:2], 2'd0};
                word <= s_axi_control_WDATA;
                strobes <= s_axi_control_WSTRB;
                ram_taken <= running || requested;
                refused <= 1'b0;
                state <= FETCH;
            end
            FETCH: if (ram_hit && ram_taken) begin
                refused <= 1'b1;
                word <= 32'd0;
                state <= RESPOND;
            end else state <= SERVE;
            SERVE: begin
                word <= {byte_out, word[31:8]};
                strobes <= strobes >> 1;
                address[1:0] <= address[1:0] + 2'd1;
                state <= address[1:0] == 2'd3 ? RESPOND : FETCH;
            end
            default: if (writing ? s_axi_control_BREADY : s_axi_control_RREADY) state <= WAIT;
        endcase
        if (ap_rst) begin
            state <= WAIT;
            writing <= 1'b0;
            address <= @width@'d0;
        end
    end
    assign s_axi_control_AWREADY = state == ACCEPT && writing;
    assign s_axi_control_WREADY = state == ACCEPT && writing;
    assign s_axi_control_ARREADY = state == ACCEPT && !writing;
    assign s_axi_control_BVALID = state == RESPOND && writing && !ap_rst;
    assign s_axi_control_RVALID = state == RESPOND && !writing && !ap_rst;
    assign s_axi_control_BRESP = {refused, 1'b0};
    assign s_axi_control_RRESP = {refused, 1'b0};
    assign s_axi_control_RDATA = word;
endmodule
`default_nettype wire
