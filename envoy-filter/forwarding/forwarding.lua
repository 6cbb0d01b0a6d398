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

local MAX_REMEMBERED = 4096
local MAX_HOST_LENGTH = 260

-- Hosts and addresses repeat from request to request, so what is worked out from them is kept.
local function remembered(compute)
  local results, count = {}, 0
  return function(text)
    if #text > MAX_HOST_LENGTH then return false end
    if results[text] == nil then
      if count == MAX_REMEMBERED then results, count = {}, 0 end
      results[text], count = compute(text) or false, count + 1
    end
    return results[text]
  end
end

-- Returns the host in lower case, without its port or a final dot. A list of hosts gives false.
local hostOf = remembered(function(authority)
  local host = authority:match("^([%w_.-]-)%.?:%d+$")
    or authority:match("^([%w_.-]-)%.?$")
    or authority:match("^(%[[%x:]+%]):%d+$")
    or authority:match("^%[[%x:]+%]$")
  return host and host:lower()
end)

local isVisitorHost = remembered(function(authority)
  local host = hostOf(authority) or ""
  for _, name in ipairs(settings.hosts) do
    if name == host or name:sub(1, 1) == "*" and host:sub(1 - #name) == name:sub(2) then
      return true
    end
  end
end)

-- Describes a peer, or an entry of X-Forwarded-For. Text that is no address gives false.
local hopOf = remembered(function(text)
  local address, bits = parseAddress(text)
  return address and {
    address = address,
    bits = bits,
    isLoopback = isInRanges(bits, LOOPBACK),
    isProxy = isInRanges(bits, PROXIES),
    isCloudflare = isInRanges(bits, CLOUDFLARE),
  }
end)

-- A Worker cannot choose the Host of its request, so it names the visitor's in X-Forwarded-Host.
local function hostFromWorker(headers, authority)
  if not settings.originHost or hostOf(authority) ~= settings.originHost then return nil end
  local forwarded = headers:get("x-forwarded-host")
  return forwarded and isVisitorHost(forwarded) and forwarded or nil
end

-- With use_remote_address, Envoy adds the peer to X-Forwarded-For. For a peer on loopback it adds
-- the machine's own address, which it does not take for the client's as it would a proxy's entry.
local function isAddedByEnvoy(entry, peer, info)
  local hop = hopOf(entry)
  if not hop or hop.address ~= entry then return false end
  if not peer.isLoopback then return hop.bits == peer.bits end
  local client = hopOf(info:downstreamRemoteAddress())
  return not client or hop.bits ~= client.bits
end

-- Each proxy adds its own client to the end of X-Forwarded-For. So the list is read backwards, for
-- as long as the one who wrote the entry is trusted. Cloudflare is the outermost proxy: whatever
-- stands before its entry came from the visitor.
local function visitorAddress(list, peer, info)
  local entries = {}
  for entry in list:gmatch("[^, \t]+") do entries[#entries + 1] = entry end
  if #entries > 0 and isAddedByEnvoy(entries[#entries], peer, info) then entries[#entries] = nil end

  local writer = peer
  for index = #entries, 1, -1 do
    local client = hopOf(entries[index])
    if not client then break end
    if writer.isCloudflare or not (client.isProxy or client.isCloudflare) then return client.address end
    writer = client
  end
  return writer.address
end

-- Returns the visitor's address and scheme. Headers count only when a trusted proxy sent them.
local function visitorOf(handle, headers, isFromWorker)
  local info = handle:streamInfo()
  -- A peer without an IP address is on a Unix socket, and so on this machine.
  local peer = hopOf(info:downstreamDirectRemoteAddress()) or hopOf("127.0.0.1")
  local address, scheme = peer.address, nil
  if peer.isProxy or peer.isCloudflare or peer.isLoopback and isFromWorker then
    local list = headers:get("x-forwarded-for")
    if list then address = visitorAddress(list, peer, info) end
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

-- For a request that went round the Worker, the Wasm filter names the network of its pass.
local function isFromOtherNetwork(networkHeader, address)
  local required = networkHeader:match("^only (%d+)$")
  local visitor = required and hopOf(address)
  return visitor and not visitor.isLoopback and networkNumber(visitor.bits) ~= tonumber(required)
end

local function refusePass(handle)
  local headers = {
    [":status"] = "403",
    ["content-type"] = "application/problem+json",
    ["cache-control"] = "no-store",
    ["surgegate-refusal"] = "pass_required",
  }
  handle:respond(headers, '{"title":"Forbidden","status":403,"code":"pass_required",'
    .. '"detail":"this pass was issued on another network; send the request through the Worker"}')
end

-- On Cloudflare only the rooms' paths and /.surgegate/ go to the Worker. An invite link to any other
-- path is therefore redirected to /.surgegate/, so that the invite counts and the backend never sees it.
local function isInviteLink(headers, path)
  return path:find(settings.inviteQuery, 1, true) and headers:get(":method") == "GET"
    and path:find("^/.*[?&]" .. settings.inviteQuery) and not path:find("^/%.surgegate/")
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
  -- A self-hosted edge needs the rest of the request as it came. It then sends it back to Envoy.
  if settings.selfHostedEdge and handle:metadata():get("to_edge") then return end
  for _, name in ipairs(COMPETING_HEADERS) do headers:remove(name) end
  -- A monitor's token or an app's invite may also come on a path that does not pass through the Worker.
  headers:remove("surgegate-bypass")
  headers:remove("surgegate-invite")
  for _, name in ipairs(CACHE_HEADERS) do
    if headers:get(name) == settings.noDirective then headers:remove(name) end
  end

  local networkHeader = headers:get("surgegate-network")
  if networkHeader then headers:remove("surgegate-network") end

  local path = headers:get(":path") or ""
  if path == settings.echoPath then
    answerEcho(handle, restored or authority, scheme, address)
  elseif networkHeader and isFromOtherNetwork(networkHeader, address) then
    refusePass(handle)
  elseif isInviteLink(headers, path) then
    local location = settings.inviteLinkPrefix .. path
    handle:respond({ [":status"] = "302", location = location, ["cache-control"] = "no-store" }, "")
  end
end
