-- IP addresses and ranges, as strings of "0" and "1". An address is in a range when it starts
-- with the range's string. The first character is the IP version, which keeps the two apart.

local function binary(number, width)
  local digits = {}
  for place = width, 1, -1 do
    digits[place] = number % 2
    number = math.floor(number / 2)
  end
  return table.concat(digits)
end

local OCTETS, HEX_DIGITS = {}, {}
for number = 0, 255 do OCTETS[tostring(number)] = binary(number, 8) end
for number = 0, 15 do HEX_DIGITS[string.format("%x", number)] = binary(number, 4) end

local function ipv4Bits(address)
  local a, b, c, d = address:match("^(%d+)%.(%d+)%.(%d+)%.(%d+)$")
  a, b, c, d = OCTETS[a], OCTETS[b], OCTETS[c], OCTETS[d]
  return a and b and c and d and "4" .. a .. b .. c .. d
end

local function groupBits(groups)
  local digits = groups:gsub("(%x+):?", function(group) return ("0"):rep(4 - #group) .. group end)
  return (digits:gsub("%x", HEX_DIGITS))
end

local function ipv6Bits(address)
  local before, after = address:match("^(.-)::(.*)$")
  local head, tail = groupBits(before or address), groupBits(after or "")
  local bits = head .. ("0"):rep(before and 128 - #head - #tail or 0) .. tail
  return #bits == 128 and not bits:find("[^01]") and "6" .. bits or nil
end

-- Returns an address as it is usually written, and its bits. Returns nothing for any other text.
-- Proxies and Envoy may add brackets or a port, and may write IPv4 as ::ffff:192.0.2.1.
local function parseAddress(text)
  local address = text:match("^([%d.]+):?%d*$")
  if not address then
    address = (text:match("^%[(.+)%]:?%d*$") or text):lower()
    address = address:match("^::ffff:(%d+%.[%d.]+)$") or address
  end
  local bits = ipv4Bits(address) or #address < 40 and ipv6Bits(address)
  if bits then return address, bits end
end

-- Takes a list of ranges such as "192.0.2.0/24", or of single addresses.
local function parseRanges(texts)
  local ranges = {}
  for index, text in ipairs(texts) do
    local address, length = text:match("^([^/]+)/?(%d*)$")
    local _, bits = parseAddress(address)
    ranges[index] = bits:sub(1, 1 + (tonumber(length) or 128))
  end
  return ranges
end

-- The IPv4 /24 or IPv6 /48 of an address, as the number that a pass's "net" claim holds.
local function networkNumber(bits)
  local number = 1
  for digit in bits:sub(2, bits:sub(1, 1) == "4" and 25 or 49):gmatch(".") do
    number = number * 2 + tonumber(digit)
  end
  return number
end

local function isInRanges(bits, ranges)
  for _, range in ipairs(ranges) do
    if bits:sub(1, #range) == range then return true end
  end
  return false
end
