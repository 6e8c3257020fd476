control c(inout bit<8> x, inout bit<8> y, inout int<8> s, inout bit<4> n, in bit<3> i,
          in bit<5> five, in bit<0> none) {
    apply {
        x = x[7:0];                           // => x = x;
        x = s[7:0];                           // => x = (bit<8>)s;
        s[7:0] = x;                           // stays
        x[6:1][4:1] = n;                      // => x[5:2] = n;
        n = (x >> 2)[4:1];                    // => n = x[6:3];
        n = (s >> 6)[4:1];                    // stays
        n = (x << 2)[6:3];                    // => n = x[4:1];
        n = (x << 6)[3:0];                    // => n = 4w0;
        n = (five << 4)[4:1];                 // => n = five[0:0] ++ 3w0;
        n = ((bit<16>)x)[5:2];                // => n = x[5:2];
        n = ((int<16>)s)[9:6];                // stays
        n = (x ++ y)[11:8];                   // => n = x[3:0];
        n = (x ++ y)[9:6];                    // stays
        n = x[2 +: 4];                        // stays
        n = (x << 2)[i +: 4];                 // stays
        n = (x >> 4)[i +: 4];                 // stays
        x = x ++ none;                        // => x = x;
        x = none ++ s;                        // => x = (bit<8>)s;
    }
}
