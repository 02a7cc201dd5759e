# Writes INPUT's bytes to OUTPUT as the NUL-terminated C array SYMBOL.
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
file(WRITE ${OUTPUT} "const char ${SYMBOL}[] = {${bytes} 0};\n")
