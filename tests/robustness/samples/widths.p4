// What the program shares.
#define PORT_BITS 9
const bit<8> BASE = 2 + 3;
