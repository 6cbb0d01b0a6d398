-- For wrk: a new purchase in every request.
local count = 0

function request()
  count = count + 1
  local body = '{"transactionSn":"00000000-0000-4000-8000-%012d","userId":"user-%d","amount":2500}'
  return wrk.format("POST", nil, nil, string.format(body, count, math.random(100000)))
end
