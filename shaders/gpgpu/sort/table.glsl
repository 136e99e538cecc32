// The table has each digit's total, then a row for each digit with an entry for each tile.
uint row_start(uint digit, uint tiles) {
    // Rows start on 16 bytes.
    return THREADS + digit * (tiles + 3 & ~3u);
}
