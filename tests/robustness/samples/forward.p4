// Picks a port.
#include "widths.p4"

control Forward(inout bit<8> hops, inout bit<PORT_BITS> port) {
    apply {
        hops = hops + (BASE * 2);
        if (BASE > 4) {
            port = port | 0;
        }
    }
}
