-- A script for a process whose memory is limited. It decodes a file that Assimp needs some
-- megabytes for, and prints what came of that.
local thud = require "thud"
require "thud.assimp"

local FACES = 60000
local text = ("xof 0303txt 0032\nMesh { 3; 0;0;1;, 1;0;1;, 0;1;1;;\n%d;\n%s3;0,1,2;; }\n"):format(
  FACES,
  ("3;0,1,2;,"):rep(FACES - 1)
)
io.write "decoding: "
io.flush()
local has_returned, result, message = pcall(thud.decode, text, "x")
if has_returned and result then
  print(result.triangle_count == FACES and "whole" or "partial")
else
  print(message or result)
end
