-- Gives the backend the visitor's Host, and X-Forwarded headers that a visitor cannot forge.
-- It runs on core routes too, which is safe: Envoy logs a script's error and lets the request go on.
-- "surgegate render" puts `settings` and addresses.lua in front of this file.

local LOOPBACK = parseRanges({ "127.0.0.0/8", "::1" })
local PROXIES = parseRanges(settings.proxies)
local CLOUDFLARE = parseRanges(settings.cloudflare)

-- Some frameworks, Rails and Spring among them, prefer these to the three headers that we set.
local COMPETING_HEADERS = { "forwarded", "x-forwarded-port", "x-forwarded-scheme", "x-forwarded-ssl" }

-- The Worker fills these with a placeholder, so that workerd does not fill them with "no-cache".
local CACHE_HEADERS = { "cache-control", "pragma" }

-- Returns the host in lower case, without its port or a final dot. A list of hosts gives nil.
local function hostOf(authority)
  local host = authority:match("^([%w_.-]-)%.?:%d+$")
    or authority:match("^([%w_.-]-)%.?$")
    or authority:match("^(%[[%x:]+%]):%d+$")
    or authority:match("^%[[%x:]+%]$")
  return host and host:lower()
end

local function isVisitorHost(host)
  for _, name in ipairs(settings.hosts) do
    if name == host or name:sub(1, 1) == "*" and host:sub(1 - #name) == name:sub(2) then
      return true
    end
  end
  return false
end

-- A Worker cannot choose the Host of its request, so it names the visitor's in X-Forwarded-Host.
local function hostFromWorker(headers, authority)
  local forwarded = headers:get("x-forwarded-host")
  if not forwarded or not settings.originHost or hostOf(authority) ~= settings.originHost then
    return nil
  end
  local host = hostOf(forwarded)
  return host and isVisitorHost(host) and forwarded or nil
end

-- With use_remote_address, Envoy adds the machine's own address for a peer on loopback. That entry
-- is a plain address which Envoy does not take for the client's, as it would a proxy's entry.
local function isAddedByEnvoy(entry, info)
  local address, bits = parseAddress(entry)
  local _, clientBits = parseAddress(info:downstreamRemoteAddress())
  return address == entry and bits ~= clientBits
end

local function forwardedAddresses(headers, info, isFromLoopback)
  local entries = {}
  for entry in (headers:get("x-forwarded-for") or ""):gmatch("[^, \t]+") do
    entries[#entries + 1] = entry
  end
  if isFromLoopback and #entries > 0 and isAddedByEnvoy(entries[#entries], info) then
    entries[#entries] = nil
  end
  return entries
end

-- Each proxy adds its own client to the end of X-Forwarded-For. So the list is read backwards, for
-- as long as the one who wrote the entry is trusted. Cloudflare is the outermost proxy: whatever
-- stands before its entry came from the visitor.
local function visitorAddress(peer, isCloudflare, entries)
  local address = peer
  for index = #entries, 1, -1 do
    local client, bits = parseAddress(entries[index])
    if not client then break end
    -- With use_remote_address, Envoy has added the peer itself.
    local isPeer = index == #entries and client == peer
    address = client
    if not isPeer then
      if isCloudflare or index == 1 then break end
      isCloudflare = isInRanges(bits, CLOUDFLARE)
      if not isCloudflare and not isInRanges(bits, PROXIES) then break end
    end
  end
  return address
end

-- Returns the visitor's address and scheme. Headers count only when a trusted proxy sent them.
local function visitorOf(handle, headers, isForWorker)
  local info = handle:streamInfo()
  local peer, bits = parseAddress(info:downstreamDirectRemoteAddress())
  -- A peer without an IP address is on a Unix socket, and so on this machine.
  if not peer then peer, bits = parseAddress("127.0.0.1") end
  local isFromLoopback = isInRanges(bits, LOOPBACK)
  local isProxy = isFromLoopback and isForWorker or isInRanges(bits, PROXIES)
  local isCloudflare = not isProxy and isInRanges(bits, CLOUDFLARE)

  local address, scheme = peer, nil
  if isProxy or isCloudflare then
    address = visitorAddress(peer, isCloudflare, forwardedAddresses(headers, info, isFromLoopback))
    scheme = headers:get("x-forwarded-proto")
  end
  if scheme ~= "https" and scheme ~= "http" then
    scheme = info:downstreamSslConnection() and "https" or "http"
  end
  return address, scheme
end

-- "surgegate doctor" asks for this, to learn what the backend would have been told.
local function answerEcho(handle, host, scheme, address)
  local headers = {
    [":status"] = "200",
    ["content-type"] = "application/json",
    ["cache-control"] = "no-store",
  }
  local body = '{"host":"%s","scheme":"%s","address":"%s"}'
  handle:respond(headers, body:format(hostOf(host) and host or "", scheme, address))
end

function envoy_on_request(handle)
  local headers = handle:headers()
  local authority = headers:get(":authority") or ""
  local restored = hostFromWorker(headers, authority)
  local address, scheme = visitorOf(handle, headers, restored ~= nil)

  if restored then
    headers:replace(":authority", restored)
  else
    headers:replace("x-forwarded-host", authority)
  end
  headers:replace("x-forwarded-for", address)
  headers:replace("x-envoy-external-address", address)
  headers:replace("x-forwarded-proto", scheme)
  for _, name in ipairs(COMPETING_HEADERS) do headers:remove(name) end
  -- A monitor sends its token on every path, including those that do not pass through the Worker.
  headers:remove("surgegate-bypass")
  for _, name in ipairs(CACHE_HEADERS) do
    if headers:get(name) == settings.noDirective then headers:remove(name) end
  end

  if headers:get(":path") == settings.echoPath then
    answerEcho(handle, restored or authority, scheme, address)
  end
end
