-- Settings for nvim-dap. Add them to init.lua.
local dap = require("dap")

dap.adapters.trapdoor = { type = "executable", command = "trapdoor", args = { "dap" } }

---@return string
local function ask_for_program()
  return vim.fn.input("Disk image or folder: ", vim.fn.getcwd() .. "/", "file")
end

for _, filetype in ipairs({ "basic", "fortran" }) do
  dap.configurations[filetype] = {
    { type = "trapdoor", request = "launch", name = "This file", program = "${file}", stopOnEntry = true },
    { type = "trapdoor", request = "launch", name = "A disk or folder", program = ask_for_program, stopOnEntry = true },
  }
end
