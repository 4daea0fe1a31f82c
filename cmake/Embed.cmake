# Run as a script: joins the report page's files into one, and writes the text before and after the page's data as C.
#   cmake -DWEB=folder -DSCRIPTS=a.js,b.js -DOUTPUT=file.c -P Embed.cmake
file(READ ${WEB}/page.html page)
file(READ ${WEB}/page.css style)
string(REPLACE "," ";" SCRIPTS ${SCRIPTS})
foreach(name ${SCRIPTS})
  file(READ ${WEB}/${name} part)
  string(APPEND script "${part}\n")
endforeach()
string(REPLACE "{{style}}" "${style}" page "${page}")
string(REPLACE "{{script}}" "${script}" page "${page}")

set(slot "{{data}}")
string(FIND "${page}" ${slot} at)
string(SUBSTRING "${page}" 0 ${at} head)
string(SUBSTRING "${page}" ${at} -1 tail)
string(REPLACE ${slot} "" tail "${tail}")

# An array, since C promises no string longer than 4095 bytes.
set(source "#include \"report/page/page.h\"\n")
foreach(part head tail)
  string(HEX "${${part}}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND source "const unsigned char blitref_page_${part}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${source}")
