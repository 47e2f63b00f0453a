# Writes the files under ROOT into OUTPUT as C arrays, so that the installed program needs no checkout.
file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/*.h ${ROOT}/*.hpp ${ROOT}/*.c ${ROOT}/*.ld ${ROOT}/*.cmake)
list(SORT paths)

set(arrays "")
set(rows "")
foreach(path ${paths})
  string(MAKE_C_IDENTIFIER ${path} name)
  file(READ ${ROOT}/${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${name}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${path}\", (const char *)${name}},\n")
endforeach()

file(WRITE ${OUTPUT}
     "#include \"target/runtime_files.h\"\n${arrays}const RuntimeFile runtime_files[] = {\n${rows}    {0, 0}};\n")
