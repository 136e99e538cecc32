// The table has each digit's total, then a row for each digit with an entry for each tile.
//
// Up to this many tiles, offsets.comp does nothing and each group adds up the rows for itself.
layout(constant_id = 8) const uint FEW_TILES = 0;

uint row_start(uint digit, uint tiles) {
    // Rows start on 16 bytes.
    return THREADS + digit * (tiles + 3 & ~3u);
}
